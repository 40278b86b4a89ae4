package dev.tacit.bench;

import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Rectangle;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/** Labelled bars on a logarithmic axis, since the figures lie orders of magnitude apart. */
final class Chart {
  private static final int WIDTH = 860;
  private static final int FRAME_HEIGHT = 130;
  private static final int BAR_HEIGHT = 20;

  /** Okabe and Ito's, which colour-blind readers can tell apart. */
  private static final List<Color> COLOURS =
      List.of(new Color(0x0072B2), new Color(0xE69F00), new Color(0x009E73), new Color(0xCC79A7));

  private final String name;
  private final String title;
  private final String unit;
  private final DefaultCategoryDataset bars = new DefaultCategoryDataset();
  private final DoubleSummaryStatistics lengths = new DoubleSummaryStatistics();

  Chart(String name, String title, String unit) {
    this.name = name;
    this.title = title;
    this.unit = unit;
  }

  /** Adds a bar to a group. The axis has no place for a zero, so that is left out. */
  Chart bar(String group, String series, double value) {
    if (value > 0) {
      bars.addValue(new BigDecimal(value, new MathContext(3)), series, group);
      lengths.accept(value);
    }
    return this;
  }

  boolean isEmpty() {
    return lengths.getCount() == 0;
  }

  /** Writes NAME.svg there, and returns the file. */
  Path draw(Path directory) throws IOException, ParserConfigurationException {
    CategoryAxis groups = new CategoryAxis();
    groups.setMaximumCategoryLabelWidthRatio(0.4f);
    groups.setLowerMargin(0.01);
    groups.setUpperMargin(0.01);
    CategoryPlot plot = new CategoryPlot(bars, groups, axis(), renderer());
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    Font heading = new Font(Font.SANS_SERIF, Font.BOLD, 15);
    JFreeChart chart = new JFreeChart(title, heading, plot, bars.getRowCount() > 1);
    chart.setBackgroundPaint(Color.WHITE);

    Dimension size =
        new Dimension(
            WIDTH, FRAME_HEIGHT + BAR_HEIGHT * bars.getRowCount() * bars.getColumnCount());
    SVGGraphics2D svg =
        new SVGGraphics2D(
            DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    svg.setSVGCanvasSize(size);
    chart.draw(svg, new Rectangle(size));
    Path file = Files.createDirectories(directory).resolve(name + ".svg");
    try (Writer out = Files.newBufferedWriter(file)) {
      svg.stream(out);
    }
    return file;
  }

  /** Starts at a power of ten below the shortest bar, and leaves room for the longest's label. */
  private LogAxis axis() {
    LogAxis axis = new LogAxis(unit);
    axis.setRange(Math.pow(10, Math.floor(Math.log10(lengths.getMin() / 2))), 4 * lengths.getMax());
    axis.setTickUnit(new NumberTickUnit(1));
    axis.setNumberFormatOverride(numbers());
    return axis;
  }

  private static BarRenderer renderer() {
    BarRenderer renderer = new BarRenderer();
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0);
    renderer.setDefaultItemLabelGenerator(new StandardCategoryItemLabelGenerator("{2}", numbers()));
    renderer.setDefaultItemLabelsVisible(true);
    renderer.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    for (int series = 0; series < COLOURS.size(); series++) {
      renderer.setSeriesPaint(series, COLOURS.get(series));
    }
    return renderer;
  }

  private static DecimalFormat numbers() {
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT));
  }
}
