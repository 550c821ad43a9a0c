package dev.tidings.registry.server.map;

import static java.util.Objects.requireNonNull;

import dev.tidings.registry.State;
import dev.tidings.registry.server.map.Graph.Column;
import dev.tidings.registry.server.map.Graph.Link;
import dev.tidings.registry.server.map.Graph.Node;
import dev.tidings.registry.server.store.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.LayeringStrategy;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.EdgeRouting;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** A graph with its coordinates. ELK orders each column so that few lines cross. */
public record Drawing(int height, List<Box> boxes, List<Line> lines, int omitted) {
  /** The width of the whole. */
  public static final int WIDTH = 1240;

  /** The width of a box. */
  public static final int BOX_WIDTH = 236;

  /** The height of a box. */
  public static final int BOX_HEIGHT = 28;

  private static final int GAP = 6;
  private static final int PITCH = (WIDTH - BOX_WIDTH - 2) / 2;

  /**
   * A node in its place.
   *
   * @param unfed whether it is a topic that nobody publishes
   */
  public record Box(int id, Node node, int x, int y, boolean unfed) {
    /** The main label. */
    public String title() {
      return Text.shorten(node.name(), note().isEmpty() ? 30 : 20);
    }

    /** The small label on the right; empty where it would only repeat the main one. */
    public String note() {
      String note = node.column() == Column.GROUP && node.detail().isEmpty()
          ? "broadcast"
          : node.name().startsWith(node.detail())
              ? ""
              : node.detail().replaceFirst("^" + Pattern.quote(node.name()) + "(?=-)", "…");
      return Text.shorten(note, Math.max(12, 32 - node.name().length()));
    }
  }

  /** A link between two boxes. */
  public record Line(Box from, Box to, Link link) {
    /** Its course, as SVG path data. */
    public String path() {
      int start = from.x() + BOX_WIDTH;
      int middle = (start + to.x()) / 2;
      int left = from.y() + BOX_HEIGHT / 2;
      int right = to.y() + BOX_HEIGHT / 2;
      return "M" + start + " " + left + "C" + middle + " " + left + " " + middle + " " + right + " "
          + to.x() + " " + right;
    }

    /** Where its version is written: on the curve, towards the service that uses it. */
    public int labelX() {
      double middle = (from.x() + BOX_WIDTH + to.x()) / 2.0;
      return along(from.x() + BOX_WIDTH, middle, middle, to.x());
    }

    /** See {@link #labelX}. */
    public int labelY() {
      return along(from.y(), from.y(), to.y(), to.y()) + BOX_HEIGHT / 2;
    }

    private int along(double a, double b, double c, double d) {
      double t = from.node().column() == Column.PUBLISHER ? 0.28 : 0.72;
      double s = 1 - t;
      return (int)
          Math.round(s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d);
    }
  }

  /**
   * Loads ELK, which takes longer than any layout, so that the first visitor need not wait for it.
   */
  public static void warmUp() {
    Node from = new Node(Column.PUBLISHER, "", "");
    Node to = new Node(Column.TOPIC, "", "");
    of(new Graph(List.of(from, to), List.of(new Link(from, to, "", State.ACTIVE)), 0));
  }

  /** Lays a graph out. */
  public static Drawing of(Graph graph) {
    Map<Node, Integer> tops = tops(graph);
    Set<Node> fed = graph.links().stream().map(Link::to).collect(Collectors.toSet());
    Map<Node, Box> boxes = new LinkedHashMap<>();
    for (Node node : graph.nodes()) {
      boxes.put(
          node,
          new Box(
              boxes.size(),
              node,
              left(node.column()),
              requireNonNull(tops.get(node)),
              node.column() == Column.TOPIC && !fed.contains(node) && graph.omitted() == 0));
    }
    List<Line> lines = graph.links().stream()
        .sorted(Comparator.comparing(Link::state))
        .map(link -> new Line(
            requireNonNull(boxes.get(link.from())), requireNonNull(boxes.get(link.to())), link))
        .toList();
    return new Drawing(
        tops.values().stream().mapToInt(top -> top + BOX_HEIGHT + GAP).max().orElse(0),
        List.copyOf(boxes.values()),
        lines,
        graph.omitted());
  }

  private static int left(Column column) {
    return 1 + PITCH * List.of(Column.values()).indexOf(column);
  }

  /**
   * ELK keeps its options in static tables that it fills on first use, so one thread runs it at a
   * time.
   */
  private static synchronized Map<Node, Integer> tops(Graph graph) {
    requireNonNull(LayoutMetaDataService.getInstance());
    ElkNode root = ElkGraphUtil.createGraph();
    root.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    root.setProperty(LayeredOptions.LAYERING_STRATEGY, LayeringStrategy.INTERACTIVE);
    root.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.SIMPLE);
    root.setProperty(LayeredOptions.EDGE_ROUTING, EdgeRouting.POLYLINE);
    root.setProperty(LayeredOptions.SEPARATE_CONNECTED_COMPONENTS, false);
    root.setProperty(LayeredOptions.MERGE_EDGES, true);

    Map<Node, ElkNode> placed = new HashMap<>();
    for (Node node : graph.nodes()) {
      ElkNode box = ElkGraphUtil.createNode(root);
      box.setDimensions(BOX_WIDTH, BOX_HEIGHT);
      box.setX(left(node.column()));
      placed.put(node, box);
    }
    graph
        .links()
        .forEach(
            link -> ElkGraphUtil.createSimpleEdge(placed.get(link.from()), placed.get(link.to())));
    new LayeredLayoutProvider().layout(root, new NullElkProgressMonitor());

    // A short column is spread over the height of the longest, which keeps lines level.
    Collection<List<Node>> columns = graph.nodes().stream()
        .sorted(Comparator.comparing(node -> requireNonNull(placed.get(node)).getY()))
        .collect(Collectors.groupingBy(Node::column))
        .values();
    int height = columns.stream().mapToInt(List::size).max().orElse(0) * (BOX_HEIGHT + GAP);
    Map<Node, Integer> tops = new HashMap<>();
    for (List<Node> column : columns) {
      for (int i = 0; i < column.size(); i++) {
        tops.put(column.get(i), height * (2 * i + 1) / (2 * column.size()) - BOX_HEIGHT / 2);
      }
    }
    return tops;
  }
}
