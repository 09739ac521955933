// A small GTK app, for measuring a native app's coverage with gcov.

#include <gtk/gtk.h>

static GtkWidget *label;
static int count;

static void show(void) {
  g_autofree char *text = g_strdup_printf("Count: %d", count);
  gtk_label_set_text(GTK_LABEL(label), text);
}

static void add(void) {
  count += 1;
  show();
}

static void reset(void) {
  count = 0;
  show();
}

static void add_button(GtkWidget *box, const char *name, GCallback clicked) {
  GtkWidget *button = gtk_button_new_with_label(name);
  g_signal_connect(button, "clicked", clicked, NULL);
  gtk_container_add(GTK_CONTAINER(box), button);
}

int main(int argc, char **argv) {
  gtk_init(&argc, &argv);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  label = gtk_label_new("Count: 0");
  gtk_container_add(GTK_CONTAINER(box), label);
  add_button(box, "Add", add);
  add_button(box, "Reset", reset);
  gtk_container_add(GTK_CONTAINER(window), box);
  g_signal_connect(window, "destroy", gtk_main_quit, NULL);
  gtk_widget_show_all(window);
  gtk_main();
  return 0;
}
