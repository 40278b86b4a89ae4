<#-- INSERT, UPDATE and DELETE. -->

RowStatement WholeChange() : { RowStatement statement = new RowStatement(); }
{
    ( InsertStatement(statement) | UpdateStatement(statement) | DeleteStatement(statement) )
    [ <RETURNING> Output(statement.returning) ( <COMMA> Output(statement.returning) )* ]
    StatementEnd() { return statement; }
}

void InsertStatement(RowStatement statement) : { SqlNodeList columns; }
{
    <INSERT> <INTO> statement.table = TableName() [ <AS> statement.alias = SimpleIdentifier() ]
    [ LOOKAHEAD(2) columns = ParenthesizedSimpleIdentifierList() { statement.columns.addAll(columns); } ]
    [ <OVERRIDING> <SYSTEM> <VALUE> { statement.overriding = true; } ]
    ( <DEFAULT_> <VALUES> | statement.source = FullQuery() )
    [ <ON> <CONFLICT> ConflictClause(statement) ]
}

void ConflictClause(RowStatement statement) : { SqlIdentifier constraint; }
{
    { statement.onConflict = true; }
    [
        statement.conflictColumns = ColumnNames()
    |
        <ON> <CONSTRAINT> constraint = SimpleIdentifier() { statement.conflictKey = constraint.getSimple(); }
    ]
    <DO> ( <NOTHING> | <UPDATE> Assignments(statement) [ <WHERE> statement.where = Scalar() ] )
}

void UpdateStatement(RowStatement statement) : {}
{
    <UPDATE> statement.table = TableName()
    [ LOOKAHEAD({ getToken(1).kind != SET }) [ <AS> ] statement.alias = SimpleIdentifier() ]
    Assignments(statement)
    [ <FROM> statement.source = FromItems() ] [ <WHERE> statement.where = Scalar() ]
}

void DeleteStatement(RowStatement statement) : {}
{
    <DELETE> <FROM> statement.table = TableName() [ [ <AS> ] statement.alias = SimpleIdentifier() ]
    [ <USING> statement.source = FromItems() ] [ <WHERE> statement.where = Scalar() ]
}

void Assignments(RowStatement statement) : {}
{
    <SET> Assignment(statement.targets, statement.values)
    ( <COMMA> Assignment(statement.targets, statement.values) )*
}

void Assignment(SqlNodeList columns, SqlNodeList values) : { SqlNode e; }
{
    e = SimpleIdentifier() { columns.add(e); } <EQ> e = Scalar() { values.add(e); }
|
    e = ParenthesizedSimpleIdentifierList() { columns.addAll((SqlNodeList) e); } <EQ> e = Scalar()
    {
        if (e.getKind() == SqlKind.ROW) {
            values.addAll(((SqlCall) e).getOperandList());
        }
        if (values.size() != columns.size()) {
            refuse("A list of columns takes a list of as many values. Write SET (a, b) = (1, 2).");
        }
    }
}
