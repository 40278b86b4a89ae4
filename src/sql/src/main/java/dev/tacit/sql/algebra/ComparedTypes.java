package dev.tacit.sql.algebra;

import com.google.common.collect.Maps;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Declared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The comparison that gives each compared secret its type, by the secret's position. */
public record ComparedTypes(Map<Integer, Expr.Match> matches) {
  public static ComparedTypes in(Stream<Expr> nodes) {
    Map<Integer, Expr.Match> matches = new HashMap<>();
    nodes
        .filter(Expr.Match.class::isInstance)
        .map(Expr.Match.class::cast)
        .forEach(match -> matches.put(match.secret(), match));
    return new ComparedTypes(matches);
  }

  public Map<Integer, DataType> types() {
    return Maps.transformValues(
        matches,
        match ->
            match.operand().type().is(Declared.SPAN) ? DataType.INTERVAL : match.operand().type());
  }

  public List<Secret> bind(List<Secret> secrets) {
    List<Secret> bound = new ArrayList<>(secrets);
    matches.forEach(
        (secret, match) ->
            bound.set(
                secret,
                secrets.get(secret).comparedWith(match.operand().type(), match.comparison())));
    return bound;
  }
}
