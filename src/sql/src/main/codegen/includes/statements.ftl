<#-- Queries and changes as whole statements, and what all productions share. -->

JAVACODE public boolean isUnreserved(int kind) {
    switch (kind) {
<#list parser.nonReservedKeywords as keyword>
    case ${keyword}:
</#list>
        return true;
    default:
        return false;
    }
}

/** Makes a name of the next word, even a reserved one. */
JAVACODE void nextIsName() {
    if (Character.isLetter(getToken(1).image.concat(" ").charAt(0))) {
        getToken(1).kind = IDENTIFIER;
    }
}

JAVACODE void refuse(String message) {
    throw Syntax.unsupported(getPos(), message);
}

void StatementEnd() : {}
{
    ( <SEMICOLON> )*
    (
        <EOF>
    |
        LOOKAHEAD({ getToken(0).kind == SEMICOLON }) { throw Syntax.severalStatements(getPos()); }
    )
}

SqlNode WholeStatement() : { SqlNode statement; }
{
    (
        statement = InsertStatement()
    |
        statement = UpdateStatement()
    |
        statement = DeleteStatement()
    |
        statement = FullQuery()
    )
    StatementEnd()
    { return statement; }
}

SqlNode InsertStatement() :
{
    SqlParserPos pos;
    SqlIdentifier table;
    SqlNodeList columns = null;
    SqlNode source;
}
{
    <INSERT> { pos = getPos(); } <INTO> table = TableName()
    [ LOOKAHEAD(2) columns = ParenthesizedSimpleIdentifierList() ]
    source = FullQuery()
    [
        <ON> <CONFLICT> {
            refuse("ON CONFLICT is not supported, since no key is enforced. Use UPDATE or DELETE,"
                + " then INSERT.");
        }
    ]
    { return new SqlInsert(pos, SqlNodeList.EMPTY, table, source, columns); }
}

SqlNode UpdateStatement() :
{
    SqlParserPos pos;
    SqlIdentifier table;
    SqlIdentifier alias = null;
    SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);
    SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode where;
}
{
    <UPDATE> { pos = getPos(); } table = TableName()
    [ LOOKAHEAD({ getToken(1).kind != SET }) [ <AS> ] alias = SimpleIdentifier() ]
    <SET> Assignment(columns, values) ( <COMMA> Assignment(columns, values) )*
    where = ChangedRows()
    { return new SqlUpdate(pos, table, columns, values, where, null, alias); }
}

void Assignment(SqlNodeList columns, SqlNodeList values) : { SqlNode e; }
{
    e = SimpleIdentifier() { columns.add(e); } <EQ> e = Scalar() { values.add(e); }
|
    e = ParenthesizedSimpleIdentifierList() { columns.addAll((SqlNodeList) e); }
    <EQ> e = Scalar() {
        if (e.getKind() == SqlKind.ROW) {
            values.addAll(((SqlCall) e).getOperandList());
        }
        if (values.size() != columns.size()) {
            refuse("A list of columns takes a list of as many values. Write SET (a, b) = (1, 2).");
        }
    }
}

SqlNode DeleteStatement() :
{
    SqlParserPos pos;
    SqlIdentifier table;
    SqlIdentifier alias = null;
    SqlNode where;
}
{
    <DELETE> { pos = getPos(); } <FROM> table = TableName()
    [ [ <AS> ] alias = SimpleIdentifier() ]
    where = ChangedRows()
    { return new SqlDelete(pos, table, where, null, alias); }
}

SqlNode ChangedRows() : { SqlNode where = null; }
{
    [
        ( <FROM> | <USING> ) {
            refuse("A change cannot read another table with FROM or USING. Query that table first,"
                + " and bind its values as parameters.");
        }
    ]
    [ <WHERE> where = Scalar() ]
    { return where; }
}

SqlIdentifier TableName() : { SqlIdentifier name; }
{
    [ LOOKAHEAD(<ONLY> SimpleIdentifier()) <ONLY> ] name = QualifiedName() { return name; }
}

/** A name with its qualifiers. The last part may be a star. */
SqlIdentifier QualifiedName() :
{
    List<String> names = new ArrayList<String>();
    List<SqlParserPos> positions = new ArrayList<SqlParserPos>();
}
{
    AddIdentifierSegment(names, positions)
    (
        <DOT> { nextIsName(); }
        (
            AddIdentifierSegment(names, positions)
        |
            <STAR> { names.add(""); positions.add(getPos()); }
        )
    )*
    { return Syntax.name(names, positions); }
}

int WholeNumber() : {}
{
    <UNSIGNED_INTEGER_LITERAL> { return Syntax.wholeNumber(token.image, getPos()); }
}
