import java.awt.BorderLayout;
import java.awt.GridLayout;
import javax.swing.*;
import javax.swing.table.DefaultTableModel;
import javax.swing.tree.DefaultMutableTreeNode;

/** A Swing app with one of each common widget. It tells what it receives in its status line. */
public class Orders {
    private final JFrame frame = new JFrame("Orders");
    private final JLabel status = new JLabel("Ready");
    private final JTextField customer = new JTextField();
    private final JPasswordField pin = new JPasswordField();
    private final JComboBox<String> size = new JComboBox<>(new String[] {"Small", "Medium", "Large"});
    private final JSpinner quantity = new JSpinner(new SpinnerNumberModel(1, 1, 99, 1));
    private final JSlider sugar = new JSlider(0, 10, 2);
    private final JCheckBox takeaway = new JCheckBox("Takeaway");
    private final DefaultTableModel orders = new DefaultTableModel(new String[] {"Customer", "Order"}, 0) {
        @Override
        public boolean isCellEditable(int row, int column) {
            return false;
        }
    };

    private Orders() {
        JTabbedPane tabs = new JTabbedPane();
        tabs.addTab("New", form());
        tabs.addTab("Placed", new JScrollPane(table()));
        tabs.addTab("Stock", new JScrollPane(stock()));
        frame.setJMenuBar(menus());
        frame.add(tabs);
        frame.add(status, BorderLayout.SOUTH);
        frame.setSize(480, 360);
        frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE);
        frame.setVisible(true);
    }

    private void tell(String news) {
        status.setText(news);
        System.out.println(news);
    }

    private JPanel form() {
        JPanel form = new JPanel(new GridLayout(0, 2, 8, 8));
        addField(form, "Customer", customer);
        addField(form, "PIN", pin);
        addField(form, "Size", size);
        addField(form, "Quantity", quantity);
        addField(form, "Sugar", sugar);
        form.add(takeaway);
        JButton place = new JButton("Place order");
        place.addActionListener(event -> place());
        form.add(place);
        return form;
    }

    private static void addField(JPanel form, String name, JComponent field) {
        JLabel label = new JLabel(name);
        label.setLabelFor(field);
        form.add(label);
        form.add(field);
    }

    private void place() {
        String order = "%s %s, sugar %d, takeaway %b, PIN of %d".formatted(
            quantity.getValue(), size.getSelectedItem(), sugar.getValue(), takeaway.isSelected(), pin.getPassword().length);
        orders.addRow(new String[] {customer.getText(), order});
        tell(customer.getText() + ": " + order);
    }

    private JTable table() {
        JTable table = new JTable(orders);
        table.getSelectionModel().addListSelectionListener(event -> {
            if (!event.getValueIsAdjusting() && table.getSelectedRow() >= 0) {
                tell("Chose " + orders.getValueAt(table.getSelectedRow(), 0));
            }
        });
        return table;
    }

    private JTree stock() {
        DefaultMutableTreeNode root = new DefaultMutableTreeNode("Drinks");
        for (String kind : new String[] {"Coffee", "Tea"}) {
            DefaultMutableTreeNode branch = new DefaultMutableTreeNode(kind);
            branch.add(new DefaultMutableTreeNode("Black " + kind.toLowerCase()));
            root.add(branch);
        }
        JTree tree = new JTree(root);
        tree.addTreeSelectionListener(event -> tell("Chose " + event.getPath().getLastPathComponent()));
        return tree;
    }

    private JMenuBar menus() {
        JMenuItem clear = new JMenuItem("Clear all");
        clear.addActionListener(event -> {
            int answer = JOptionPane.showConfirmDialog(frame, "Remove every order?", "Clear all", JOptionPane.YES_NO_OPTION);
            if (answer == JOptionPane.YES_OPTION) {
                orders.setRowCount(0);
                tell("Cleared");
            }
        });
        JMenu menu = new JMenu("Orders");
        menu.add(clear);
        JMenuBar bar = new JMenuBar();
        bar.add(menu);
        return bar;
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(Orders::new);
    }
}
