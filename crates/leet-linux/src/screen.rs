//! The X display: its windows, whose they are, and requests to its window manager.

use leet_model::{DriverError, Rect, Viewport};
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xkb::ConnectionExt as _;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    Gravity, MapState, PropMode, Window, WindowClass,
};
use x11rb::reexports::x11rb_protocol::parse_display::parse_display;
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::wrapper::ConnectionExt as _;

use crate::launch::Family;

const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";
/// In EWMH's requests: a tool asks on the user's behalf, so the window manager should not refuse.
const FROM_A_PAGER: u32 = 2;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        AT_SPI_BUS,
        WM_DELETE_WINDOW,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLOSE_WINDOW,
        _NET_MOVERESIZE_WINDOW,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_NAME,
        _NET_WM_STATE,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
    }
}

#[derive(Clone, Default)]
pub struct Display {
    pub name: String,
    /// Of a private display, which keeps other users out with it.
    pub cookie: Option<[u8; 16]>,
}

/// An Xauthority file whose one entry holds for any display.
pub fn authority(cookie: &[u8]) -> Vec<u8> {
    let any_family = [0xff, 0xff];
    let fields = [b"", b"", COOKIE_KIND, cookie];
    let counted = fields.map(|field| [&(field.len() as u16).to_be_bytes(), field].concat());
    [&any_family[..], &counted.concat()].concat()
}

/// A window as the stack on the screen has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Toplevel {
    /// The window manager's frame, if it has one.
    pub id: Window,
    pub outline: Rect,
    /// `None` if it is another app's.
    pub own: Option<OwnWindow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OwnWindow {
    pub id: Window,
    /// What the app draws, less any shadow.
    pub area: Rect,
    /// The shadow's width and height at the top left, and in all.
    shadow: Rect,
    /// A menu or list, which no window manager handles.
    pub is_popup: bool,
    pub is_modal: bool,
    pub title: String,
}

pub struct Screen {
    pub connection: RustConnection,
    pub root: Window,
    pub atoms: Atoms,
    number: usize,
}

/// What any failure to talk to the X server comes to.
pub fn lost(error: impl std::fmt::Display) -> DriverError {
    DriverError::failed(format!("the X display failed: {error}"))
}

impl Screen {
    pub fn connect(display: &Display) -> Result<Self, DriverError> {
        let connect = || -> Result<Self, Box<dyn std::error::Error>> {
            let (connection, number) = match display.cookie {
                None => RustConnection::connect(Some(&display.name))?,
                Some(cookie) => {
                    let parsed = parse_display(Some(&display.name))?;
                    let address = parsed.connect_instruction().next().ok_or("it has no address")?;
                    let (stream, _) = DefaultStream::connect(&address)?;
                    let (kind, cookie) = (COOKIE_KIND.into(), cookie.into());
                    (RustConnection::connect_to_stream_with_auth_info(stream, 0, kind, cookie)?, 0)
                }
            };
            // Only a client that knows XKB is told which layout is on.
            connection.xkb_use_extension(1, 0)?.reply()?;
            let (root, atoms) =
                (connection.setup().roots[number].root, Atoms::new(&connection)?.reply()?);
            Ok(Self { connection, root, atoms, number })
        };
        connect().map_err(|error| {
            DriverError::failed(format!("cannot open the display {}: {error}", display.name))
        })
    }

    pub fn size(&self) -> Viewport {
        let screen = &self.connection.setup().roots[self.number];
        Viewport { width: screen.width_in_pixels.into(), height: screen.height_in_pixels.into() }
    }

    pub fn bounds(&self) -> Rect {
        let Viewport { width, height } = self.size();
        Rect::from([0, 0, width as i32, height as i32])
    }

    fn property(&self, window: Window, name: Atom) -> Result<Vec<u8>, ReplyError> {
        Ok(self
            .connection
            .get_property(false, window, name, AtomEnum::ANY, 0, 1 << 16)?
            .reply()?
            .value)
    }

    fn numbers(&self, window: Window, name: Atom) -> Result<Vec<u32>, ReplyError> {
        let bytes = self.property(window, name)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    }

    pub fn accessibility_bus(&self) -> Option<String> {
        let address = String::from_utf8(self.property(self.root, self.atoms.AT_SPI_BUS).ok()?);
        address.ok().filter(|address| !address.is_empty())
    }

    pub fn name_accessibility_bus(&self, address: Option<&str>) -> Result<(), DriverError> {
        let (x, atom) = (&self.connection, self.atoms.AT_SPI_BUS);
        let sent = match address {
            Some(address) => x.change_property8(
                PropMode::REPLACE,
                self.root,
                atom,
                AtomEnum::STRING,
                address.as_bytes(),
            ),
            None => x.delete_property(self.root, atom),
        };
        sent.map_err(lost)?.check().map_err(lost)
    }

    pub fn has_window_manager(&self) -> Result<bool, DriverError> {
        Ok(!self.property(self.root, self.atoms._NET_SUPPORTING_WM_CHECK).map_err(lost)?.is_empty())
    }

    pub fn focus(&self) -> Result<Window, DriverError> {
        Ok(self.connection.get_input_focus().map_err(lost)?.reply().map_err(lost)?.focus)
    }

    /// Asks for these events of a window, which may be gone by now.
    pub fn select(&self, window: Window, events: EventMask) {
        let events = ChangeWindowAttributesAux::new().event_mask(events);
        let _ = self.connection.change_window_attributes(window, &events);
    }

    pub fn active_window(&self) -> Option<Window> {
        self.numbers(self.root, self.atoms._NET_ACTIVE_WINDOW).ok()?.pop()
    }

    /// The server knows each client's process, also where a window does not name it.
    pub fn is_of(&self, window: Window, family: &Family) -> bool {
        let spec = ClientIdSpec { client: window, mask: ClientIdMask::LOCAL_CLIENT_PID };
        let reply =
            self.connection.res_query_client_ids(&[spec]).ok().and_then(|ask| ask.reply().ok());
        // To the server, a window of 0 stands for all clients.
        let mut pids = reply.into_iter().flat_map(|reply| reply.ids).flat_map(|id| id.value);
        window > 1 && pids.any(|pid| family.includes(pid))
    }

    /// The windows on the screen but for the app's tooltips, the topmost first.
    pub fn toplevels(&self, family: &Family) -> Result<Vec<Toplevel>, DriverError> {
        let x = &self.connection;
        let stack = x.query_tree(self.root).map_err(lost)?.reply().map_err(lost)?.children;
        let asked = stack
            .iter()
            .rev()
            .map(|&id| Ok((id, x.get_window_attributes(id)?, x.get_geometry(id)?)));
        let asked: Vec<_> = asked.collect::<Result<_, ReplyError>>().map_err(lost)?;
        let managed = self.numbers(self.root, self.atoms._NET_CLIENT_LIST).map_err(lost)?;
        let own = managed.into_iter().filter(|client| self.is_of(*client, family));
        let framed: Vec<_> =
            own.filter_map(|client| Some((self.frame_of(client)?, client))).collect();
        // A window may go while it is asked about.
        let toplevels = asked.into_iter().filter_map(|(id, attributes, geometry)| {
            let (attributes, at) = (attributes.reply().ok()?, geometry.reply().ok()?);
            let is_shown = attributes.map_state == MapState::VIEWABLE
                && attributes.class == WindowClass::INPUT_OUTPUT;
            let outline = Rect::from([at.x.into(), at.y.into(), at.width.into(), at.height.into()]);
            if !is_shown || outline.width <= 1 || outline.intersection(self.bounds()).is_empty() {
                return None;
            }
            let client = framed.iter().find(|(frame, _)| *frame == id).map(|(_, client)| *client);
            let client = client.or_else(|| self.is_of(id, family).then_some(id));
            let is_popup = attributes.override_redirect && client == Some(id);
            let kinds = || self.numbers(id, self.atoms._NET_WM_WINDOW_TYPE).unwrap_or_default();
            if is_popup && kinds().contains(&self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP) {
                return None;
            }
            Some(Toplevel {
                id,
                outline,
                own: client.and_then(|id| self.describe(id, is_popup).ok()),
            })
        });
        Ok(toplevels.collect())
    }

    fn frame_of(&self, client: Window) -> Option<Window> {
        let parent =
            |window: &Window| Some(self.connection.query_tree(*window).ok()?.reply().ok()?.parent);
        std::iter::successors(Some(client), parent).take_while(|window| *window != self.root).last()
    }

    fn describe(&self, id: Window, is_popup: bool) -> Result<OwnWindow, ReplyError> {
        let x = &self.connection;
        let (size, corner) = (x.get_geometry(id)?, x.translate_coordinates(id, self.root, 0, 0)?);
        let title =
            String::from_utf8_lossy(&self.property(id, self.atoms._NET_WM_NAME)?).into_owned();
        let sides = self.numbers(id, self.atoms._GTK_FRAME_EXTENTS)?;
        let [left, right, top, bottom] =
            <[u32; 4]>::try_from(sides).unwrap_or_default().map(|side| side as i32);
        let (size, corner) = (size.reply()?, corner.reply()?);
        let shadow = Rect::from([left, top, left + right, top + bottom]);
        let area = Rect {
            x: i32::from(corner.dst_x) + shadow.x,
            y: i32::from(corner.dst_y) + shadow.y,
            width: i32::from(size.width) - shadow.width,
            height: i32::from(size.height) - shadow.height,
        };
        let is_modal =
            self.numbers(id, self.atoms._NET_WM_STATE)?.contains(&self.atoms._NET_WM_STATE_MODAL);
        Ok(OwnWindow { id, area, shadow, is_popup, is_modal, title })
    }

    fn ask_manager(&self, window: Window, what: Atom, data: [u32; 5]) -> Result<(), DriverError> {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, what, data);
        self.connection
            .send_event(false, self.root, mask, message)
            .map_err(lost)?
            .check()
            .map_err(lost)
    }

    pub fn activate(&self, window: Window) -> Result<(), DriverError> {
        self.ask_manager(window, self.atoms._NET_ACTIVE_WINDOW, [FROM_A_PAGER, 0, 0, 0, 0])
    }

    pub fn close(&self, window: Window) -> Result<(), DriverError> {
        self.ask_manager(window, self.atoms._NET_CLOSE_WINDOW, [0, FROM_A_PAGER, 0, 0, 0])
    }

    /// Gives a window this area.
    pub fn place(&self, window: &OwnWindow, to: Rect) -> Result<(), DriverError> {
        let (shadow, all_four_given) = (window.shadow, 0xf << 8);
        let flags = u32::from(Gravity::STATIC) | all_four_given | FROM_A_PAGER << 12;
        let [x, y, width, height] =
            [to.x - shadow.x, to.y - shadow.y, to.width + shadow.width, to.height + shadow.height]
                .map(|each| each as u32);
        self.ask_manager(window.id, self.atoms._NET_MOVERESIZE_WINDOW, [flags, x, y, width, height])
    }
}

pub fn own_windows(toplevels: &[Toplevel]) -> impl Iterator<Item = &OwnWindow> {
    toplevels.iter().filter_map(|toplevel| toplevel.own.as_ref())
}
