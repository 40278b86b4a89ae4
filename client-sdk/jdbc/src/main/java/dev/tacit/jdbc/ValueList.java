package dev.tacit.jdbc;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;

/** The array for {@code IN (?)}. Avatica's own prints its elements, which are secrets. */
final class ValueList implements Array {
  private final String typeName;
  private final Object[] elements;

  ValueList(String typeName, Object[] elements) {
    this.typeName = typeName;
    this.elements = elements.clone();
  }

  @Override
  public String getBaseTypeName() {
    return typeName;
  }

  /** The elements take the type of the column that they meet. */
  @Override
  public int getBaseType() {
    return Types.JAVA_OBJECT;
  }

  @Override
  public Object getArray() {
    return elements.clone();
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) {
    return getArray();
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    throw wholeOnly();
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    throw wholeOnly();
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw wholeOnly();
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    throw wholeOnly();
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    throw wholeOnly();
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    throw wholeOnly();
  }

  @Override
  public void free() {}

  private static SQLException wholeOnly() {
    return Failures.unsupported("An array is read whole. Use getArray().");
  }
}
