use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// What a widget is, by its ARIA name. Each driver maps its platform's roles onto these.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Alert,
    AlertDialog,
    Application,
    Article,
    Banner,
    Blockquote,
    Button,
    Caption,
    Cell,
    Checkbox,
    Code,
    ColumnHeader,
    Combobox,
    Comment,
    Complementary,
    ContentInfo,
    Definition,
    Deletion,
    Dialog,
    Document,
    Emphasis,
    Feed,
    Figure,
    Form,
    #[default]
    Generic,
    Grid,
    GridCell,
    Group,
    Heading,
    #[strum(to_string = "image", serialize = "img")]
    Image,
    Insertion,
    Link,
    List,
    Listbox,
    ListItem,
    Log,
    Main,
    Mark,
    Marquee,
    Math,
    Menu,
    MenuBar,
    MenuItem,
    MenuItemCheckbox,
    MenuItemRadio,
    Meter,
    Navigation,
    Note,
    Option,
    Paragraph,
    ProgressBar,
    Radio,
    RadioGroup,
    Region,
    Row,
    RowGroup,
    RowHeader,
    ScrollBar,
    Search,
    Searchbox,
    Separator,
    Slider,
    SpinButton,
    Status,
    Strong,
    Subscript,
    Suggestion,
    Superscript,
    Switch,
    Tab,
    Table,
    TabList,
    TabPanel,
    Term,
    Textbox,
    Time,
    Timer,
    Toolbar,
    Tooltip,
    Tree,
    TreeGrid,
    TreeItem,
    /// A drawing surface. ARIA has no role for it, nor for those below.
    Canvas,
    /// The place of another document within this one.
    Frame,
    /// Text that names a field, and passes clicks on to it.
    Label,
    /// Plain text. In a target it stands for any widget that shows the text.
    Text,
    Window,
}

impl Role {
    /// Whether a person operates widgets of this role.
    pub fn is_control(self) -> bool {
        use Role::*;
        self.is_field() || matches!(self, Button | Link | MenuItem | Option | Tab | TreeItem)
    }

    /// Whether widgets of this role hold something that a person enters or chooses.
    pub fn is_field(self) -> bool {
        use Role::*;
        self.is_toggle()
            || matches!(self, Combobox | Listbox | Searchbox | Slider | SpinButton | Textbox)
    }

    pub fn is_toggle(self) -> bool {
        use Role::*;
        matches!(self, Checkbox | MenuItemCheckbox | MenuItemRadio | Radio | Switch)
    }

    /// Whether its items are ways to go, and no data.
    pub fn is_menu(self) -> bool {
        matches!(self, Self::Navigation | Self::Menu | Self::MenuBar | Self::TabList)
    }

    /// Whether this is one of several alike containers, which people know by a text inside.
    pub fn is_item(self) -> bool {
        use Role::*;
        matches!(self, Article | Group | ListItem | Row)
    }
}
