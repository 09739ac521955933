//! Rows, columns and headers, worked out from the tree in the same way on every platform.

use crate::{Role, States, Widget, attribute};

/// A page may claim any span, and HTML itself stops here.
const WIDEST_SPAN: usize = 1_000;

impl Role {
    pub fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Grid | Self::TreeGrid)
    }

    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::GridCell | Self::RowHeader | Self::ColumnHeader)
    }
}

impl<'a> Widget<'a> {
    fn count(self, key: &str) -> Option<usize> {
        self.attribute(key)?.trim().parse().ok().filter(|count| *count > 0)
    }

    fn span(self, key: &str) -> usize {
        self.count(key).unwrap_or(1).min(WIDEST_SPAN)
    }

    /// The outermost rendered descendants of some kind, leaving out tables within this widget.
    fn outermost(self, is_wanted: fn(Role) -> bool) -> impl Iterator<Item = Self> {
        let mut pending = vec![self.children()];
        std::iter::from_fn(move || {
            loop {
                match pending.last_mut()?.next() {
                    None => drop(pending.pop()),
                    Some(part) if is_wanted(part.role) && part.is(States::RENDERED) => {
                        return Some(part);
                    }
                    Some(part) if part.role.is_table() => {}
                    Some(part) => pending.push(part.children()),
                }
            }
        })
    }

    /// Of a table: the rows that the tree has, with those of headers.
    pub fn rows(self) -> impl Iterator<Item = Self> {
        self.outermost(|role| role == Role::Row)
    }

    /// Of a row.
    pub fn cells(self) -> impl Iterator<Item = Self> {
        self.outermost(Role::is_cell)
    }

    fn is_header_row(self) -> bool {
        self.cells().any(|cell| cell.role == Role::ColumnHeader)
    }

    /// The cell that it is or lies in.
    pub fn cell(self) -> Option<Self> {
        self.lineage().find(|outer| outer.role.is_cell())
    }

    pub fn table(self) -> Option<Self> {
        self.ancestors().find(|outer| outer.role.is_table())
    }

    fn row(self) -> Option<Self> {
        self.lineage().find(|outer| outer.role == Role::Row)
    }

    /// Of a table: how many rows it has below its headers, also where it shows only some.
    pub fn row_count(self) -> usize {
        let headers = self.rows().take_while(|row| row.is_header_row()).count();
        self.count(attribute::ROWS).unwrap_or_else(|| self.rows().count()).saturating_sub(headers)
    }

    pub fn column_count(self) -> usize {
        let of_first = || self.rows().next().map_or(0, |row| row.width());
        self.count(attribute::COLUMNS).unwrap_or_else(of_first)
    }

    fn width(self) -> usize {
        self.cells().map(|cell| cell.span(attribute::COLUMN_SPAN)).sum()
    }

    /// Of a row or of something in one, from 1 below the headers.
    pub fn row_number(self) -> Option<usize> {
        let (row, table) = (self.row()?, self.table()?);
        let counted = || Some(table.rows().position(|each| each == row)? + 1);
        let headers = table.rows().take_while(|row| row.is_header_row()).count();
        row.count(attribute::ROW)
            .or_else(counted)?
            .checked_sub(headers)
            .filter(|number| *number > 0)
    }

    /// Of a cell or of something in one, from 1.
    pub fn column_number(self) -> Option<usize> {
        let (cell, row) = (self.cell()?, self.row()?);
        if let Some(stated) = cell.count(attribute::COLUMN) {
            return Some(stated);
        }
        // A row that is too short may lie beside cells that reach down from those above.
        let is_short = self.table().is_some_and(|table| row.width() < table.column_count());
        let rows: Vec<_> = if is_short { row.parent()?.rows().collect() } else { vec![row] };
        let mut filled_until = Vec::new();
        for (line, row) in rows.into_iter().enumerate() {
            let mut column = 0;
            for each in row.cells() {
                column +=
                    filled_until.iter().skip(column).take_while(|until| **until > line).count();
                if each == cell {
                    return Some(column + 1);
                }
                let next = column + each.span(attribute::COLUMN_SPAN);
                filled_until.resize(filled_until.len().max(next), 0);
                filled_until[column..next].fill(line + each.span(attribute::ROW_SPAN));
                column = next;
            }
        }
        None
    }

    /// Of a table: its column headers, the upper ones first.
    pub fn headers(self) -> impl Iterator<Item = Self> {
        let rows = self.rows().take_while(|row| row.is_header_row());
        rows.flat_map(Self::cells).filter(|cell| cell.role == Role::ColumnHeader)
    }

    /// The lowest header above the cell that it is or lies in.
    pub fn column_header(self) -> Option<Self> {
        let column = self.column_number()?;
        let covers = |header: &Self| {
            header.column_number().is_some_and(|first| {
                (first..first + header.span(attribute::COLUMN_SPAN)).contains(&column)
            })
        };
        self.table()?.headers().filter(covers).last().filter(|header| Some(*header) != self.cell())
    }

    /// Of a header. Its name often has words for screen readers, such as how to sort by it.
    pub fn heading(self) -> String {
        Some(self.text()).filter(|text| !text.is_empty()).or(self.name.clone()).unwrap_or_default()
    }
}
