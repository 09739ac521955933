//! What the system says of one element. MSAA's and Win32's answers are put in UI Automation's terms too.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use leet_model::Rect;
use rustc_hash::FxBuildHasher;

/// UI Automation's, by their numbers. Those below 0 are read in other ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
#[repr(i32)]
pub enum Property {
    Selection = -1,
    ViewName = -2,
    IsMultiline = -3,
    /// A closed list's items can be read, and keys choose among them.
    OffersChoice = -4,
    /// The number of its control in a dialog.
    ControlId = -5,
    ControlType = 30003,
    Name = 30005,
    HasFocus = 30008,
    IsFocusable = 30009,
    IsEnabled = 30010,
    AutomationId = 30011,
    ClassName = 30012,
    HelpText = 30013,
    IsPassword = 30019,
    Window = 30020,
    IsOffscreen = 30022,
    IsRequired = 30025,
    CanInvoke = 30031,
    HasText = 30040,
    Value = 30045,
    IsReadOnly = 30046,
    Number = 30047,
    Minimum = 30049,
    Maximum = 30050,
    ScrolledRight = 30053,
    ScrolledDown = 30055,
    Rows = 30062,
    Columns = 30063,
    Row = 30064,
    Column = 30065,
    RowSpan = 30066,
    ColumnSpan = 30067,
    Dock = 30069,
    Expansion = 30070,
    View = 30071,
    IsModal = 30077,
    IsSelected = 30079,
    Toggle = 30086,
    IsValid = 30103,
    IsDialog = 30174,
}

/// UI Automation's control types, from 50000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(i32)]
pub enum Kind {
    Button = 50000,
    Calendar,
    CheckBox,
    ComboBox,
    Edit,
    Hyperlink,
    Image,
    ListItem,
    List,
    Menu,
    MenuBar,
    MenuItem,
    ProgressBar,
    RadioButton,
    ScrollBar,
    Slider,
    Spinner,
    StatusBar,
    Tab,
    TabItem,
    Text,
    ToolBar,
    ToolTip,
    Tree,
    TreeItem,
    Custom,
    Group,
    Thumb,
    DataGrid,
    DataItem,
    Document,
    SplitButton,
    Window,
    Pane,
    Header,
    HeaderItem,
    Table,
    TitleBar,
    Separator,
    SemanticZoom,
    AppBar,
    /// Not one of its own: something drawn whose parts no provider tells.
    Opaque = -1,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl From<bool> for Fact {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i32> for Fact {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<String> for Fact {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Kind> for Fact {
    fn from(kind: Kind) -> Self {
        (kind as i32).into()
    }
}

/// A window's handle, of which only 32 bits count.
pub type WindowId = u32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The same at each read, for as long as the element lives.
    pub key: u64,
    /// On the screen, in its own pixels.
    pub area: Option<Rect>,
    pub facts: BTreeMap<Property, Fact>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(identity: impl Hash, area: Option<Rect>) -> Self {
        Self { key: FxBuildHasher.hash_one(identity), area, ..Self::default() }
    }

    pub fn with(mut self, property: Property, fact: impl Into<Fact>) -> Self {
        self.facts.insert(property, fact.into());
        self
    }

    pub fn flag(&self, property: Property) -> Option<bool> {
        if let Some(Fact::Flag(flag)) = self.facts.get(&property) { Some(*flag) } else { None }
    }

    pub fn is(&self, property: Property) -> bool {
        self.flag(property) == Some(true)
    }

    pub fn number(&self, property: Property) -> Option<f64> {
        if let Some(Fact::Number(number)) = self.facts.get(&property) {
            Some(*number)
        } else {
            None
        }
    }

    pub fn text(&self, property: Property) -> Option<&str> {
        if let Some(Fact::Text(text)) = self.facts.get(&property) { Some(text) } else { None }
    }

    /// `None` for the types that say only that something is there.
    pub fn kind(&self) -> Option<Kind> {
        let kind = Kind::from_repr(self.number(Property::ControlType)? as i32)?;
        (!matches!(kind, Kind::Pane | Kind::Custom)).then_some(kind)
    }

    /// Takes these out of what it holds. UI Automation lists a dialog under its owner, as well as by itself.
    pub fn drop_windows(&mut self, windows: &[WindowId]) {
        let own = self.window();
        self.children.retain(|child| {
            child.window().is_none_or(|id| Some(id) == own || !windows.contains(&id))
        });
        self.children.iter_mut().for_each(|child| child.drop_windows(windows));
    }

    pub fn window(&self) -> Option<WindowId> {
        self.number(Property::Window).map(|number| number as i64 as WindowId).filter(|id| *id != 0)
    }

    /// Takes from a lesser source what this one has left open. Its children count only if this has none.
    pub fn fill(&mut self, other: Self) {
        if self.kind().is_none() && other.kind().is_some() {
            self.facts.remove(&Property::ControlType);
        }
        for (property, fact) in other.facts {
            let own = self.facts.entry(property).or_insert_with(|| fact.clone());
            // Whichever source knows of a password is right.
            let is_blank = property == Property::Name && *own == Fact::Text(String::new());
            if is_blank || property == Property::IsPassword && fact == Fact::Flag(true) {
                *own = fact;
            }
        }
        self.area = self.area.or(other.area);
        if self.children.is_empty() {
            self.children = other.children;
        }
    }

    /// This node, then all below it.
    pub fn all(&self) -> Box<dyn Iterator<Item = &Self> + '_> {
        Box::new([self].into_iter().chain(self.children.iter().flat_map(Self::all)))
    }
}
