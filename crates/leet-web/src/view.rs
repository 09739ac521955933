//! Screenshots, and marking and picking widgets in the browser's window.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use leet_model::{DriverError, Handle, Picture, Pixels, Rect, View};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::WebDriver;
use crate::calls::TICK;

/// A window that is minimised draws nothing, and so never answers.
const LONGEST_CAPTURE: Duration = Duration::from_secs(3);
const QUALITY: u8 = 70;

#[derive(Deserialize)]
struct Layout {
    own: Placement,
    /// The viewport's width and height.
    size: [f64; 2],
    /// Left, top, right and bottom.
    boxes: Vec<Option<[f64; 4]>>,
    frames: Vec<Option<Placement>>,
    /// By serial.
    clipped: Vec<u32>,
}

/// Where a viewport lies in what is around it.
#[derive(Clone, Copy, Deserialize)]
struct Placement {
    x: f64,
    y: f64,
    scale: f64,
}

impl Placement {
    fn within(self, outer: Self) -> Self {
        let Self { x, y, scale } = outer;
        Self { x: x + self.x * scale, y: y + self.y * scale, scale: self.scale * scale }
    }

    fn of(self, [left, top, right, bottom]: [f64; 4]) -> Rect {
        let (x, y) = ((self.x + left * self.scale).floor(), (self.y + top * self.scale).floor());
        let (right, bottom) = (self.x + right * self.scale, self.y + bottom * self.scale);
        Rect::from([x, y, (right - x).ceil(), (bottom - y).ceil()].map(|side| side as i32))
    }
}

#[derive(Default)]
struct Boxes {
    whole: Rect,
    widgets: BTreeMap<Handle, Rect>,
    clipped: Vec<Handle>,
}

impl WebDriver {
    /// The boxes of those widgets that the tab in front shows. Each document that is asked also reports what
    /// has changed in it. `None` if one cannot answer.
    fn boxes_of(&mut self, widgets: &[Handle]) -> Result<Option<Boxes>, DriverError> {
        let mut by_frame = BTreeMap::<_, Vec<_>>::new();
        for widget in widgets {
            by_frame.entry(self.tree.frame_of(*widget)).or_default().push(*widget);
        }
        let mut boxes = Boxes::default();
        let mut pending = vec![(self.tabs.front().id.clone(), None)];
        while let Some((frame, place)) = pending.pop() {
            let own = by_frame.remove(&Some(frame.clone())).unwrap_or_default();
            let inner =
                self.tree.frames.iter().filter(|(_, inner)| {
                    inner.parent.as_ref() == Some(&frame) && inner.can_answer()
                });
            let (inner, hosts): (Vec<_>, Vec<_>) =
                inner.filter_map(|(id, inner)| Some((id.clone(), inner.host?))).unzip();
            let serials = [&own, &hosts].map(|all| all.iter().map(|each| each.serial()).collect());
            let Some(layout) = self.ask_in::<Layout>(&frame, "layoutOf", &serials)? else {
                return Ok(None);
            };
            if place.is_none() {
                boxes.whole = Rect::from([0, 0, layout.size[0] as i32, layout.size[1] as i32]);
            }
            let place = place.unwrap_or(layout.own);
            boxes
                .clipped
                .extend(layout.clipped.iter().map(|serial| self.tree.handle(&frame, *serial)));
            let found = own.into_iter().zip(layout.boxes);
            boxes
                .widgets
                .extend(found.filter_map(|(widget, edges)| Some((widget, place.of(edges?)))));
            let placed = inner.into_iter().zip(layout.frames);
            pending.extend(placed.filter_map(|(id, own)| Some((id, Some(own?.within(place))))));
        }
        Ok(Some(boxes))
    }

    fn capture(&mut self) -> Result<Option<Vec<u8>>, DriverError> {
        // Asking for more than the viewport would resize the page under the app.
        let options = json!({ "format": "jpeg", "quality": QUALITY, "optimizeForSpeed": true });
        let (call, start) = (self.request("Page.captureScreenshot", options), Instant::now());
        while self.awaited.get(&call).is_some_and(|call| call.reply.is_none())
            && start.elapsed() < LONGEST_CAPTURE
            && self.can_be_pictured()
        {
            self.pump(TICK)?;
        }
        let reply = self.awaited.remove(&call).and_then(|call| call.reply?.read::<Value>());
        Ok(reply.and_then(|reply| STANDARD.decode(reply["data"].as_str()?).ok()))
    }

    fn can_be_pictured(&self) -> bool {
        let main = self.tree.frames.get(&self.tabs.front().id);
        !self.dialogs.is_open()
            && self.tabs.front().navigation.awaiting_server().is_none()
            && main.is_some_and(|main| main.can_answer())
    }
}

impl View for WebDriver {
    fn picture(&mut self, widgets: &[Handle]) -> Result<Option<Picture>, DriverError> {
        if !self.can_be_pictured() {
            return Ok(None);
        }
        self.highlight(None, false)?;
        let Some(before) = self.boxes_of(widgets)? else { return Ok(None) };
        let Some(jpeg) = self.capture()?.filter(|_| self.can_be_pictured()) else {
            return Ok(None);
        };
        let Some(after) = self.boxes_of(widgets)? else { return Ok(None) };
        // What has moved meanwhile is somewhere on its way.
        let swept = |widget| {
            [&before, &after]
                .iter()
                .filter_map(|all| all.widgets.get(widget).copied())
                .reduce(Rect::union)
        };
        let boxes = widgets.iter().map(swept).collect();
        let untaken = self.stream.clone();
        Ok(Some(Picture {
            pixels: Pixels::Jpeg(jpeg),
            whole: after.whole,
            boxes,
            clipped: after.clipped,
            untaken,
            is_ahead: false,
        }))
    }

    fn highlight(&mut self, widget: Option<Handle>, may_scroll: bool) -> Result<(), DriverError> {
        if let Some(session) = self.highlighted_in.take() {
            self.connection.send(Some(&session), "Overlay.hideHighlight", json!({}));
        }
        let Some((widget, frame)) = widget.zip(widget.and_then(|each| self.tree.frame_of(each)))
        else {
            return Ok(());
        };
        if may_scroll {
            self.ask_about::<()>("scrollNear", widget, Value::Null)?;
        }
        let object = self.ask_for_object(&frame, "elementOf", widget.serial() as usize)?;
        let session = self.tree.frames.get(&frame).map(|frame| frame.session.clone());
        let Some((object, session)) = object.zip(session) else { return Ok(()) };
        let colour = |alpha| json!({ "r": 230, "g": 30, "b": 110, "a": alpha });
        let look = json!({
            "contentColor": colour(0.35), "paddingColor": colour(0.35), "borderColor": colour(0.9),
            "showInfo": true,
        });
        for (method, params) in [
            ("DOM.enable", json!({})),
            ("Overlay.enable", json!({})),
            ("Overlay.highlightNode", json!({ "objectId": object, "highlightConfig": look })),
        ] {
            self.connection.send(Some(&session), method, params);
        }
        self.highlighted_in = Some(session);
        Ok(())
    }

    fn pick(&mut self, is_on: bool) -> Result<(), DriverError> {
        let frames = self.tree.frames.iter().filter(|(_, frame)| frame.can_answer());
        let frames: Vec<_> = frames.map(|(id, _)| id.clone()).collect();
        frames
            .iter()
            .try_for_each(|frame| self.ask_in::<()>(frame, "setPicking", &[is_on.into()]).map(drop))
    }
}
