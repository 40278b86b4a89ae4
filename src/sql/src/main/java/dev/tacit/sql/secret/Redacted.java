package dev.tacit.sql.secret;

import dev.tacit.sql.algebra.Secret;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** A parse tree without its secrets, and those secrets by number. */
public record Redacted(SqlNode tree, List<Secret> secrets, Marks marks, boolean template) {}
