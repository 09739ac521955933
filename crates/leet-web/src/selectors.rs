//! Asks a document for the elements that a selector of another tool finds.

use leet_model::{DriverError, Handle, Selected};

use crate::WebDriver;
use crate::tree::Frame;

impl WebDriver {
    pub(crate) fn query(
        &mut self,
        selector: &str,
        within: Option<Handle>,
    ) -> Result<Selected, DriverError> {
        let scope = match within {
            Some(scope) => self.tree.held_by(scope).map_or(Some(scope), Frame::root),
            None => self.tree.frames.get(&self.tabs.front().id).and_then(Frame::root),
        };
        let Some((scope, frame)) = scope.zip(scope.and_then(|scope| self.tree.frame_of(scope)))
        else {
            return Ok(Selected::NotYet);
        };
        Ok(match self.ask_about::<Result<Vec<u32>, String>>("select", scope, selector.into())? {
            Some(Ok(serials)) => Selected::Found(
                serials.iter().map(|serial| self.tree.handle(&frame, *serial)).collect(),
            ),
            Some(Err(cause)) => Selected::Refused(cause),
            None => Selected::NotYet,
        })
    }
}
