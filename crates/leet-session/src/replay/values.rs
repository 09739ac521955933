//! Reads the numbers, places and directions that steps give as text. An error is an example to follow.

use std::time::Duration;

use leet_model::Offset;

type Read<T> = Result<T, &'static str>;

const USUAL_SWIPE: i32 = 150;
const LONGEST_HOLD: f64 = 60.0;
const MOST_POINTS: usize = 10_000;

pub fn number(text: &str) -> Read<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or(r#"a number like "40" or "0.5""#)
}

pub fn seconds(text: &str) -> Read<Duration> {
    let seconds = number(text).ok().filter(|seconds| (0.0..=LONGEST_HOLD).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(r#"up to 60 seconds, like "1.5""#)
}

pub fn scale(text: &str) -> Read<f64> {
    let scale = number(text).ok().filter(|scale| (0.05..=20.0).contains(scale));
    scale.ok_or(r#"a scale from 0.05 to 20, like "2" to spread the fingers or "0.5" to close them"#)
}

fn on_screen(text: &str) -> Option<Offset> {
    text.parse().ok().filter(|at: &Offset| i16::try_from(at.x.abs().max(at.y.abs())).is_ok())
}

pub fn place(text: &str) -> Read<Offset> {
    on_screen(text).ok_or(r#"a place like "100,50""#)
}

pub fn distance(text: &str) -> Read<Offset> {
    on_screen(text).ok_or(r#"the pixels to the right and down, like "0,120""#)
}

pub fn size(text: &str) -> Read<Offset> {
    let size = on_screen(&text.replace(['x', 'X', '×'], ",")).filter(|_| !text.contains(','));
    size.filter(|size| size.x > 0 && size.y > 0).ok_or(r#"a size like "640x480""#)
}

/// The first point, and the others as measured from it.
pub fn path(text: &str) -> Read<(Offset, Vec<Offset>)> {
    let points: Option<Vec<_>> = text.split_whitespace().map(on_screen).collect();
    match points.as_deref() {
        Some([first, rest @ ..]) if (1..MOST_POINTS).contains(&rest.len()) => {
            Ok((*first, rest.iter().map(|point| *point - *first).collect()))
        }
        _ => Err(r#"from 2 to 10000 points, like "10,20 60,25 90,70""#),
    }
}

/// Where it starts, if it says so, and where it goes from there.
pub fn swipe(text: &str) -> Read<(Option<Offset>, Vec<Offset>)> {
    let lower = text.trim().to_lowercase();
    let (way, far) = lower.split_once(' ').unwrap_or((&lower, ""));
    let far = if far.is_empty() {
        Some(USUAL_SWIPE)
    } else {
        far.trim().parse::<u16>().ok().map(i32::from)
    };
    let straight = far.and_then(|far| match way {
        "left" => Some((-far, 0)),
        "right" => Some((far, 0)),
        "up" => Some((0, -far)),
        "down" => Some((0, far)),
        _ => None,
    });
    let winding = || path(text).ok().map(|(first, rest)| (Some(first), rest));
    let swipe = straight.map(|end| (None, vec![end.into()])).or_else(winding);
    swipe.ok_or(r#""left", "right", "up" or "down", with pixels if you like: "left 200""#)
}

/// Given where a widget is scrolled to, and how far it can be.
pub fn scroll(text: &str, (now, farthest): (Offset, Offset)) -> Read<Offset> {
    let text = text.trim().to_lowercase();
    let share = text.strip_suffix('%').and_then(|percent| number(percent).ok());
    let part = |whole: i32, percent: f64| (f64::from(whole) * percent / 100.0).round() as i32;
    Ok(match (text.as_str(), share.filter(|percent| (0.0..=100.0).contains(percent))) {
        ("top", _) => Offset { y: 0, ..now },
        ("bottom", _) => Offset { y: farthest.y, ..now },
        ("left", _) => Offset { x: 0, ..now },
        ("right", _) => Offset { x: farthest.x, ..now },
        (_, Some(percent)) if farthest.y == 0 => Offset { x: part(farthest.x, percent), ..now },
        (_, Some(percent)) => Offset { y: part(farthest.y, percent), ..now },
        _ => text
            .parse()
            .map_err(|()| r#""top", "bottom", "left", "right", "50%", or pixels like "0,300""#)?,
    })
}
