//! What an app tells of an object in one piece, which spares most of the questions about it.
//!
//! An app's cache is neither whole nor kept up to date, so an item serves only the read that it came in.

use rustc_hash::FxHashMap;

use crate::ask::{interfaces_of, role_of, states_of};
use crate::bus::{Call, Object, Reference, Reply};
use crate::node::Node;

/// The object, its app and parent; its index and number of children; its interfaces, name, role, description and states.
type Item<'a> = (
    Reference<'a>,
    Reference<'a>,
    Reference<'a>,
    i32,
    i32,
    Vec<&'a str>,
    &'a str,
    u32,
    &'a str,
    Vec<u32>,
);

#[derive(Default)]
pub struct Cache {
    nodes: FxHashMap<Object, Node>,
    /// The objects that name each one as their parent, with their indices.
    children: FxHashMap<Object, Vec<(i32, Object)>>,
}

impl Cache {
    pub fn all_items(root: &Object) -> Call {
        let cache = Object { path: "/org/a11y/atspi/cache".into(), ..root.clone() };
        cache.call("org.a11y.atspi.Cache", "GetItems", &())
    }

    pub fn add_all(&mut self, items: &Reply) {
        for item in items.read::<Vec<Item<'_>>>().unwrap_or_default() {
            let (object, _, parent, index, ..) = &item;
            if let Some((object, parent)) = Object::of(object).zip(Object::of(parent)) {
                self.children.entry(parent).or_default().push((*index, object));
            }
            self.nodes.extend(node_of(item));
        }
    }

    pub fn add(&mut self, item: &Reply) {
        self.nodes.extend(item.read::<(Item<'_>,)>().and_then(|(item,)| node_of(item)));
    }

    pub fn take(&mut self, object: &Object) -> Option<Node> {
        self.nodes.remove(object)
    }

    /// `None` unless exactly one item stands at each of its places.
    pub fn take_children(&mut self, parent: &Object, count: Option<i32>) -> Option<Vec<Object>> {
        let mut children = self.children.remove(parent)?;
        children.sort_by_key(|(index, _)| *index);
        let (indices, children): (Vec<_>, _) = children.into_iter().unzip();
        indices.into_iter().eq(0..count?).then_some(children)
    }
}

fn node_of(item: Item<'_>) -> Option<(Object, Node)> {
    let (object, _, _, _, children, interfaces, name, role, description, states) = item;
    let node = Node {
        role: role_of(Some(role)),
        states: states_of(&states),
        name: name.to_owned(),
        description: description.to_owned(),
        // It is -1 where the app has not counted.
        child_count: Some(Some(children).filter(|count| *count >= 0)?),
        interfaces: Some(interfaces_of(&interfaces)),
        ..Node::default()
    };
    Some((Object::of(&object)?, node))
}
