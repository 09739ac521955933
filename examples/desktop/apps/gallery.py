"""A GTK 3 app with one of each common widget. It tells what it receives on its standard output."""

import os
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk  # noqa: E402

ROWS = int(os.environ.get("GALLERY_ROWS", "200"))


class Gallery(Gtk.Window):
    def __init__(self) -> None:
        super().__init__(title="Gallery", default_width=520, default_height=440)
        self.status = Gtk.Label(label=os.environ.get("GALLERY_GREETING", "Ready"))
        tabs = Gtk.Notebook()
        for name, page in [("Form", self.form()), ("Lists", self.lists()), ("Faults", self.faults()), ("Board", self.board())]:
            tabs.append_page(page, Gtk.Label(label=name))
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        box.pack_start(self.menus(), False, False, 0)
        box.pack_start(tabs, True, True, 0)
        box.pack_start(self.status, False, False, 4)
        self.add(box)
        self.connect("destroy", Gtk.main_quit)

    def tell(self, news: str) -> None:
        self.status.set_text(news)
        print(news, flush=True)

    def menus(self) -> Gtk.MenuBar:
        def submenu(name: str, *items: Gtk.MenuItem) -> Gtk.MenuItem:
            menu = Gtk.Menu()
            for item in items:
                menu.append(item)
            return Gtk.MenuItem(label=name, submenu=menu)

        def item(name: str, action=None) -> Gtk.MenuItem:
            entry = Gtk.MenuItem(label=name)
            entry.connect("activate", lambda _: action() if action else self.tell(name))
            return entry

        wrap = Gtk.CheckMenuItem(label="Wrap")
        wrap.connect("toggled", lambda _: self.tell(f"wrap {wrap.get_active()}"))
        bar = Gtk.MenuBar()
        export = submenu("Export", item("As text"), item("As picture"))
        bar.append(submenu("File", item("Rename", self.rename), export, item("Quit", self.destroy)))
        bar.append(submenu("View", wrap, item("Notes", self.notes)))
        return bar

    def rename(self) -> None:
        dialog = Gtk.Dialog(title="Rename", transient_for=self, modal=True)
        dialog.add_buttons("Cancel", Gtk.ResponseType.CANCEL, "Save", Gtk.ResponseType.OK)
        entry = Gtk.Entry()
        entry.get_accessible().set_name("New name")
        dialog.get_content_area().add(entry)
        dialog.show_all()
        if dialog.run() == Gtk.ResponseType.OK:
            self.tell(f"renamed {entry.get_text()}")
        dialog.destroy()

    def notes(self) -> None:
        window = Gtk.Window(title="Notes", default_width=300, default_height=200)
        text = Gtk.TextView()
        text.get_accessible().set_name("Text")
        window.add(text)
        buffer = text.get_buffer()
        window.connect("delete-event", lambda *_: self.tell(f"notes {buffer.props.text!r} {tuple(window.get_size())}"))
        window.show_all()

    def form(self) -> Gtk.Grid:
        name, password = Gtk.Entry(), Gtk.Entry(visibility=False)
        colour = Gtk.ComboBoxText()
        for option in ["Red", "Green", "Blue"]:
            colour.append_text(option)
        colour.set_active(0)
        copies = Gtk.SpinButton.new_with_range(1, 99, 1)
        volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
        volume.set_hexpand(True)
        fields = {"Name": name, "Password": password, "Colour": colour, "Copies": copies, "Volume": volume}
        grid = Gtk.Grid(row_spacing=6, column_spacing=6, margin=8)
        for row, (caption, field) in enumerate(fields.items()):
            grid.attach(Gtk.Label(label=caption, mnemonic_widget=field), 0, row, 1, 1)
            grid.attach(field, 1, row, 1, 1)
        urgent, save = Gtk.CheckButton(label="Urgent"), Gtk.Button(label="Save")
        values = [name.get_text, lambda: len(password.get_text()), colour.get_active_text]
        values += [copies.get_value_as_int, volume.get_value, urgent.get_active]
        save.connect("clicked", lambda _: self.tell("saved " + " ".join(str(read()) for read in values)))
        grid.attach(urgent, 0, len(fields), 1, 1)
        grid.attach(save, 1, len(fields), 1, 1)
        return grid

    def lists(self) -> Gtk.Box:
        parcels = Gtk.ListStore(str, str)
        for number in range(1, ROWS + 1):
            parcels.append([f"Parcel {number}", "sent" if number % 2 else "held"])
        places = Gtk.TreeStore(str)
        for country, cities in {"Norway": ["Oslo", "Bergen"], "Peru": ["Lima"]}.items():
            branch = places.append(None, [country])
            for city in cities:
                places.append(branch, [city])
        box = Gtk.Box(homogeneous=True)
        for model, titles in [(parcels, ["Parcel", "State"]), (places, ["Place"])]:
            view = Gtk.TreeView(model=model, enable_search=False)
            for column, title in enumerate(titles):
                view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=column))
            view.get_selection().connect("changed", self.chose)
            view.connect("row-activated", lambda view, path, _: self.tell(f"opened {view.get_model()[path][0]}"))
            box.add(Gtk.ScrolledWindow(child=view))
        return box

    def chose(self, selection: Gtk.TreeSelection) -> None:
        model, row = selection.get_selected()
        if row:
            self.tell(f"chose {model[row][0]}")

    def faults(self) -> Gtk.ScrolledWindow:
        faults = {"Hang": lambda: time.sleep(600), "Crash": os.abort, "Complain": lambda: box.reorder_child(self.status, 0)}
        faults |= {"Throw": lambda: 1 / 0, "Work": self.work}
        faults |= {f"Filler {number}": lambda number=number: self.tell(f"filler {number}") for number in range(30)}
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for name, fault in faults.items():
            button = Gtk.Button(label=name)
            button.connect("clicked", lambda _, fault=fault: fault())
            box.add(button)
        return Gtk.ScrolledWindow(child=box)

    def board(self) -> Gtk.Box:
        def note(_, event: Gdk.EventButton) -> None:
            held = Gtk.accelerator_get_label(0, event.state & Gtk.accelerator_get_default_mod_mask())
            self.tell(f"{event.type.value_nick} {event.button} at {event.x:.0f},{event.y:.0f} {held}".strip())

        area = Gtk.DrawingArea(vexpand=True)
        area.add_events(Gdk.EventMask.BUTTON_PRESS_MASK | Gdk.EventMask.BUTTON_RELEASE_MASK | Gdk.EventMask.SCROLL_MASK)
        area.connect("button-release-event", note)
        area.connect("scroll-event", lambda _, event: self.tell(f"wheel {event.direction.value_nick}"))
        card, tray = Gtk.Button(label="Card"), Gtk.Button(label="Tray")
        card.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
        card.drag_source_add_text_targets()
        card.connect("drag-data-get", lambda _, context, data, *rest: data.set_text("Card", -1))
        tray.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
        tray.drag_dest_add_text_targets()
        tray.connect("drag-data-received", lambda _, context, x, y, data, *rest: self.tell(f"got {data.get_text()}"))
        box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
        for part in [card, area, tray]:
            box.add(part)
        return box

    def work(self) -> None:
        self.tell(f"worked {sum(range(20_000_000))}")


if __name__ == "__main__":
    Gallery().show_all()
    sys.exit(Gtk.main())
