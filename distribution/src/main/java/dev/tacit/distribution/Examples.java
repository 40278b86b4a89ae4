package dev.tacit.distribution;

import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The examples at the end of each command's help. A test parses every one. */
final class Examples {
  private static final String FIRST_STEPS =
      """
      tacit serve &
      tacit load --encrypted sales sales.csv
      tacit sql "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'"
      tacit sql --help
      """;

  private static final String BY_COMMAND =
      """
      tacit demo
      tacit demo --scale 0.01
      tacit serve
      tacit serve --port 9090 --data-dir /srv/tacit
      tacit gateway user add analyst
      tacit gateway
      tacit gateway user revoke analyst
      tacit load --public sales sales.csv
      tacit load --public --append sales april.csv --null NA
      tacit load --encrypted pay pay.csv --filter team --sum salary
      tacit load --encrypted --no-planes orders orders.parquet
      tacit export pay pay.parquet
      tacit export sales - | gzip > sales.csv.gz
      tacit sql
      tacit sql "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'"
      tacit sql --verify --max-read 0 "SELECT SUM(salary) FROM pay"
      tacit sql --format csv < report.sql > report.csv
      tacit explain "SELECT SUM(amount) FROM sales WHERE city = 'Oslo'"
      tacit prepare "SELECT SUM(amount) FROM sales WHERE city = 'any'"
      tacit prepare < queries.sql
      tacit prepare --list
      tacit tables
      tacit tables --format json
      tacit describe sales
      tacit drop sales
      tacit drop --if-exists sales
      tacit trust sales
      tacit policy sales
      tacit policy sales --aggregates-only --unpublished buyer
      tacit link orders shop public.orders --every 60
      tacit link orders --refresh
      tacit model import risk tree.pmml
      tacit model list
      tacit keys list
      tacit keys export backup.keys
      tacit keys rotate
      tacit admin tenant initech
      tacit admin token dana --role analyst --tenant initech --days 90
      tacit admin grant sales initech --aggregates-only --publish city
      tacit doctor
      """;

  private Examples() {}

  static void addTo(CommandLine tacit) {
    add(tacit, FIRST_STEPS.lines());
    tacit
        .getSubcommands()
        .forEach(
            (name, command) ->
                add(
                    command,
                    BY_COMMAND
                        .lines()
                        .filter(line -> (line + " ").startsWith("tacit " + name + " "))));
  }

  private static void add(CommandLine command, Stream<String> examples) {
    String[] lines = examples.map(line -> "  " + line).toArray(String[]::new);
    UsageMessageSpec usage = command.getCommandSpec().usageMessage();
    if (lines.length > 0) {
      usage.footerHeading("%nExamples:%n").footer(lines);
    }
  }
}
