//! A run's screenshots.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};
use std::{fs, io};

use image::codecs::jpeg::JpegEncoder;
use image::{ImageError, ImageFormat, Rgb, RgbImage};
use leet_model::{Pixels, Rect};

const FOLDER: &str = "screenshots";
const QUALITY: u8 = 80;
const MASK: Rgb<u8> = Rgb([40, 40, 46]);
/// Letters reach a little beyond their box.
const MASK_MARGIN: i32 = 2;
const MOST_WAITING: usize = 8;

pub fn screenshot_path(run: &Path, number: usize) -> PathBuf {
    run.join(FOLDER).join(format!("{number}.jpg"))
}

type Job = (PathBuf, Pixels, Vec<Rect>);

/// Numbers screenshots, and masks and saves them while the session goes on.
pub struct Album {
    /// Whether each step gets one, and not only new findings and failed steps.
    pub has_every_step: bool,
    run: PathBuf,
    hasher: RandomState,
    numbers: HashMap<u64, usize>,
    worker: Option<(SyncSender<Job>, JoinHandle<io::Result<()>>)>,
}

impl Album {
    /// Removes those of an earlier run in the same folder.
    pub fn new(run: &Path, has_every_step: bool) -> Self {
        let earlier = (1..).map(|number| screenshot_path(run, number));
        earlier.take_while(|path| path.exists()).for_each(|path| drop(fs::remove_file(path)));
        let (hasher, numbers) = Default::default();
        Self { has_every_step, run: run.to_owned(), hasher, numbers, worker: None }
    }

    /// Gives its number. Nothing within the masks reaches the disk.
    pub fn add(&mut self, pixels: Pixels, masks: Vec<Rect>) -> usize {
        let next = self.numbers.len() + 1;
        let sides: Vec<[i32; 4]> = masks.iter().copied().map(Into::into).collect();
        let number = *self.numbers.entry(self.hasher.hash_one((&pixels, sides))).or_insert(next);
        if number == next {
            let (jobs, _) = self.worker.get_or_insert_with(|| {
                let (jobs, queue) = mpsc::sync_channel(MOST_WAITING);
                (jobs, thread::spawn(move || queue.into_iter().try_for_each(save)))
            });
            // A worker that has failed says why at the end.
            let _ = jobs.send((screenshot_path(&self.run, number), pixels, masks));
        }
        number
    }

    /// Takes one over from another run, if it is there.
    pub fn adopt(&mut self, run: &Path, number: usize) -> Option<usize> {
        let jpeg = fs::read(screenshot_path(run, number)).ok()?;
        Some(self.add(Pixels::Jpeg(jpeg), Vec::new()))
    }

    /// Waits until all are saved.
    pub fn flush(&mut self) -> io::Result<()> {
        let Some((jobs, worker)) = self.worker.take() else { return Ok(()) };
        drop(jobs);
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn save((path, pixels, masks): Job) -> io::Result<()> {
    let jpeg = masked(pixels, &masks).map_err(io::Error::other)?;
    fs::create_dir_all(path.with_file_name(""))?;
    // The panel may ask for it at any moment.
    let unfinished = path.with_extension("part");
    fs::write(&unfinished, jpeg).and_then(|()| fs::rename(unfinished, path))
}

fn masked(pixels: Pixels, masks: &[Rect]) -> Result<Vec<u8>, ImageError> {
    let mut image = match pixels {
        Pixels::Jpeg(jpeg) if masks.is_empty() => return Ok(jpeg),
        Pixels::Jpeg(jpeg) => {
            image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg)?.into_rgb8()
        }
        Pixels::Rgb { width, height, bytes } => {
            RgbImage::from_raw(width, height, bytes).unwrap_or_default()
        }
    };
    let whole = Rect::from([0, 0, image.width() as i32, image.height() as i32]);
    for mask in masks.iter().map(|mask| mask.grown(MASK_MARGIN).intersection(whole)) {
        for y in mask.y..mask.bottom() {
            (mask.x..mask.right()).for_each(|x| image.put_pixel(x as u32, y as u32, MASK));
        }
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY).encode_image(&image)?;
    Ok(jpeg)
}
