package dev.tacit.planner.algebra;

import dev.tacit.protocol.table.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The type that each compared secret must take, by the secret's position. */
public record ComparedTypes(Map<Integer, DataType> types) {
  public static ComparedTypes in(Stream<Expr> nodes) {
    Map<Integer, DataType> types = new HashMap<>();
    nodes
        .filter(Expr.Match.class::isInstance)
        .map(Expr.Match.class::cast)
        .forEach(match -> types.put(match.secret(), match.operand().type()));
    return new ComparedTypes(types);
  }

  public List<Secret> bind(List<Secret> secrets) {
    List<Secret> bound = new ArrayList<>(secrets);
    types.forEach((secret, type) -> bound.set(secret, secrets.get(secret).comparedWith(type)));
    return bound;
  }
}
