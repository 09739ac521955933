//! The questions that are put to an object, and where their answers go.

use std::collections::HashMap;

use atspi_common::{Role, State, StateSet};
use zbus::Variant;

use crate::bus::{
    ACCESSIBLE, COMPONENT, Call, Object, PROPERTIES, Reference, Reply, TABLE, TEXT, VALUE,
};
use crate::node::{Interfaces, Node};

const LONGEST_TEXT: i32 = 1_000_000;
/// The column that stands for it.
pub const ROW_HEADER: i32 = -1;
const LABEL_FOR: u32 = 1;
const LABELLED_BY: u32 = 2;

#[derive(Clone, Copy)]
pub enum Ask {
    Role,
    States,
    Properties,
    Id,
    Name,
    Description,
    Interfaces,
    Attributes,
    Relations,
    Extents,
    Children,
    ChildCount,
    Child(i32),
    Length,
    Text(i32),
    Selection,
    Number,
    Least,
    Most,
    Rows,
    Columns,
    /// The cell in the middle of a huge table's view, its index, and the row of that index.
    MiddleCell,
    MiddleIndex,
    MiddleRow,
    Header(i32),
    Cell(i32, i32),
}

impl Ask {
    /// Whether the answer decides what else its object is asked.
    pub fn leads_on(self) -> bool {
        use Ask::{ChildCount, Columns, Interfaces, Name, Properties, Role, Rows, States};
        matches!(self, Role | States | Properties | Name | Interfaces | ChildCount | Rows | Columns)
    }

    /// `None` for a question that is put to what an earlier answer names.
    pub fn call(self, object: &Object, coordinates: u32) -> Option<Call> {
        let method = |member| object.call(ACCESSIBLE, member, &());
        Some(match self {
            Ask::Role => method("GetRole"),
            Ask::States => method("GetState"),
            Ask::Properties => object.call(PROPERTIES, "GetAll", &(ACCESSIBLE,)),
            Ask::Id => object.get(ACCESSIBLE, "AccessibleId"),
            Ask::Name => object.get(ACCESSIBLE, "Name"),
            Ask::Description => object.get(ACCESSIBLE, "Description"),
            Ask::Interfaces => method("GetInterfaces"),
            Ask::Attributes => method("GetAttributes"),
            Ask::Relations => method("GetRelationSet"),
            Ask::Extents => object.call(COMPONENT, "GetExtents", &(coordinates,)),
            Ask::Children => method("GetChildren"),
            Ask::ChildCount => object.get(ACCESSIBLE, "ChildCount"),
            Ask::Child(index) => object.call(ACCESSIBLE, "GetChildAtIndex", &(index,)),
            Ask::Length => length_of(object),
            Ask::Text(length) => text_of(object, length),
            Ask::Number => object.get(VALUE, "CurrentValue"),
            Ask::Least => object.get(VALUE, "MinimumValue"),
            Ask::Most => object.get(VALUE, "MaximumValue"),
            Ask::Selection => object.call(TEXT, "GetSelection", &(0,)),
            Ask::Rows => object.get(TABLE, "NRows"),
            Ask::Columns => object.get(TABLE, "NColumns"),
            Ask::Header(column) => object.call(TABLE, "GetColumnHeader", &(column,)),
            Ask::Cell(row, ROW_HEADER) => object.call(TABLE, "GetRowHeader", &(row,)),
            Ask::Cell(row, column) => cell_of(object, row, column),
            Ask::MiddleCell | Ask::MiddleIndex | Ask::MiddleRow => return None,
        })
    }
}

pub fn length_of(object: &Object) -> Call {
    object.get(TEXT, "CharacterCount")
}

/// The specification lets -1 stand for the end, but GTK 4 then gives nothing.
pub fn text_of(object: &Object, length: i32) -> Call {
    object.call(TEXT, "GetText", &(0, length.min(LONGEST_TEXT)))
}

pub fn give_number(object: &Object, number: f64) -> Call {
    object.call(PROPERTIES, "Set", &(VALUE, "CurrentValue", Variant::from(number)))
}

pub fn cell_of(table: &Object, row: i32, column: i32) -> Call {
    table.call(TABLE, "GetAccessibleAt", &(row, column))
}

pub fn role_of(number: Option<u32>) -> Role {
    number.and_then(|role| role.try_into().ok()).unwrap_or(Role::Unknown)
}

pub fn states_of(halves: &[u32]) -> StateSet {
    let bits = halves.iter().rev().fold(0, |bits, half| bits << 32 | u64::from(*half));
    let known = (State::ReadOnly as u64) * 2 - 1;
    StateSet::from_bits(bits & known).unwrap_or_default()
}

pub fn interfaces_of(all: &[&str]) -> Interfaces {
    let [text, value, table] = [TEXT, VALUE, TABLE].map(|name| all.contains(&name));
    Interfaces { text, value, table }
}

pub fn store(node: &mut Node, ask: Ask, reply: &Reply) {
    match ask {
        Ask::Role => node.role = role_of(reply.read()),
        Ask::States => node.states = states_of(&reply.read::<Vec<u32>>().unwrap_or_default()),
        Ask::Id => node.id = reply.property().unwrap_or_default(),
        Ask::Properties => {
            let all = reply.read::<HashMap<&str, Variant<'_>>>().unwrap_or_default();
            let text =
                |key| all.get(key).and_then(|value| value.downcast_ref().ok()).unwrap_or_default();
            (node.name, node.description, node.id) =
                (text("Name"), text("Description"), text("AccessibleId"));
            node.child_count = all.get("ChildCount").and_then(|count| count.downcast_ref().ok());
        }
        Ask::Name => node.name = reply.property().unwrap_or_default(),
        Ask::Description => node.description = reply.property().unwrap_or_default(),
        Ask::Interfaces => {
            node.interfaces = Some(interfaces_of(&reply.read::<Vec<&str>>().unwrap_or_default()));
        }
        Ask::Attributes => {
            let mut all = reply.read::<HashMap<&str, String>>().unwrap_or_default();
            node.placeholder = all.remove("placeholder-text").unwrap_or_default();
        }
        Ask::Relations => {
            let all = reply.read::<Vec<(u32, Vec<Reference<'_>>)>>().unwrap_or_default();
            let first = |kind| Object::of(all.iter().find(|(each, _)| *each == kind)?.1.first()?);
            (node.label_for, node.labelled_by) = (first(LABEL_FOR), first(LABELLED_BY));
        }
        Ask::Extents => {
            node.extents =
                reply.read::<(i32, i32, i32, i32)>().map(|sides| <[i32; 4]>::from(sides).into());
        }
        Ask::Children => node.children = reply.objects().unwrap_or_default(),
        Ask::ChildCount => node.child_count = reply.property(),
        Ask::Child(_) => node.children.extend(reply.object()),
        Ask::Text(_) => node.text = reply.read(),
        Ask::Number => node.number = reply.property(),
        Ask::Least => node.least = reply.property(),
        Ask::Most => node.most = reply.property(),
        Ask::Selection => node.selection = reply.read(),
        Ask::Rows => node.grid.rows = reply.property().unwrap_or_default(),
        Ask::Columns => node.grid.columns = reply.property().unwrap_or_default(),
        Ask::Header(column) => {
            node.grid.headers.extend(reply.object().map(|header| (column, header)))
        }
        Ask::Cell(row, column) => {
            node.grid.cells.extend(reply.object().map(|cell| ((row, column), cell)))
        }
        Ask::Length | Ask::MiddleCell | Ask::MiddleIndex | Ask::MiddleRow => {}
    }
}
