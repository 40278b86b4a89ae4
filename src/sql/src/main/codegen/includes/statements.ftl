<#-- Queries as whole statements, and what all productions share. -->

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
        jj_ntk = -1;
    }
}

/** Where the next token starts in the text. */
JAVACODE int offset() {
    return (Integer) getToken(1).getValue();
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

SqlNode WholeQuery() : { SqlNode query; }
{
    query = FullQuery() [ RowLocks() ] StatementEnd() { return query; }
}

SqlNode WholeScalar() : { SqlNode value; }
{
    value = Scalar() <EOF> { return value; }
}

/** A transaction finds the clause in the text, and locks the rows of every table. */
void RowLocks() : {}
{
    <FOR> ( [ <NO> <KEY> ] <UPDATE> | [ <KEY> ] <SHARE> )
    [ <OF> TableName() ( <COMMA> TableName() )* ]
    [
        <NOWAIT>
    |
        <SKIP_> <LOCKED> {
            refuse("No transaction waits for a row, so none can skip one. Leave out SKIP LOCKED, and"
                + " run a transaction again after a conflict.");
        }
    ]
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
