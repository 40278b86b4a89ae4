<#--
  Expressions, one production for each level of PostgreSQL's precedence, loosest first. Most take
  their first operand already parsed, so that a level of parentheses costs little of the stack.
-->

List<SqlNode> Scalars() :
{
    List<SqlNode> values = new ArrayList<SqlNode>();
    SqlNode e;
}
{
    e = Scalar() { values.add(e); } ( <COMMA> e = Scalar() { values.add(e); } )*
    { return values; }
}

SqlNode Scalar() : { SqlNode e, other; }
{
    e = Negation() e = Conjunction(e)
    (
        <OR> other = Negation() other = Conjunction(other)
        { e = SqlStdOperatorTable.OR.createCall(getPos(), e, other); }
    )*
    { return e; }
}

SqlNode Conjunction(SqlNode e) : { SqlNode other; }
{
    ( <AND> other = Negation() { e = SqlStdOperatorTable.AND.createCall(getPos(), e, other); } )*
    { return e; }
}

SqlNode Negation() :
{
    SqlParserPos pos;
    SqlNode e, other;
    SqlOperator operator;
}
{
    <NOT> { pos = getPos(); } e = Negation() { return SqlStdOperatorTable.NOT.createCall(pos, e); }
|
    e = Concatenation() e = Membership(e) [ e = Comparison(e) ]
    ( e = TruthTest(e) [ e = Comparison(e) ] )*
    { return e; }
}

SqlNode TruthTest(SqlNode e) :
{
    boolean negated = false;
    SqlKind kind;
    SqlNode other = null;
}
{
    (
        <ISNULL> { kind = SqlKind.IS_NULL; }
    |
        <NOTNULL> { kind = SqlKind.IS_NULL; negated = true; }
    |
        <IS> [ <NOT> { negated = true; } ]
        (
            ( <NULL> | <UNKNOWN> ) { kind = SqlKind.IS_NULL; }
        |
            <TRUE> { kind = SqlKind.IS_TRUE; }
        |
            <FALSE> { kind = SqlKind.IS_FALSE; }
        |
            <DISTINCT> <FROM> other = Concatenation() other = Membership(other)
            [ other = Comparison(other) ]
            { kind = SqlKind.IS_DISTINCT_FROM; }
        )
    )
    { return Syntax.test(kind, negated, e, other, getPos()); }
}

SqlNode Comparison(SqlNode left) :
{
    SqlOperator operator;
    SqlNode right;
}
{
    (
        <EQ> { operator = SqlStdOperatorTable.EQUALS; }
    |
        ( <NE> | <NE2> ) { operator = SqlStdOperatorTable.NOT_EQUALS; }
    |
        <LT> { operator = SqlStdOperatorTable.LESS_THAN; }
    |
        <LE> { operator = SqlStdOperatorTable.LESS_THAN_OR_EQUAL; }
    |
        <GT> { operator = SqlStdOperatorTable.GREATER_THAN; }
    |
        <GE> { operator = SqlStdOperatorTable.GREATER_THAN_OR_EQUAL; }
    )
    (
        right = Quantified(operator, left) { return right; }
    |
        ( LOOKAHEAD(<NOT>) right = Negation() | right = Concatenation() right = Membership(right) )
        { return operator.createCall(getPos(), left, right); }
    )
}

SqlNode Quantified(SqlOperator operator, SqlNode left) :
{
    boolean all = false;
    SqlNode values;
}
{
    ( <ANY> | <SOME> | <ALL> { all = true; } ) values = Parenthesized()
    { return new Quantifier(operator, all).createCall(getPos(), left, values); }
}

SqlNode Membership(SqlNode e) :
{
    SqlNode low, high;
    SqlNode escape = null;
    SqlNodeList items;
    SqlOperator operator;
    boolean negated = false;
    boolean symmetric = false;
}
{
    [
        LOOKAHEAD([ <NOT> ] ( <IN> | <BETWEEN> | <LIKE> | <ILIKE> | <SIMILAR> ))
        [ <NOT> { negated = true; } ]
        (
            <IN> items = QueryOrScalars() { e = Syntax.in(e, negated, items); }
        |
            <BETWEEN> [ LOOKAHEAD(1) ( <SYMMETRIC> { symmetric = true; } | <ASYMMETRIC> ) ]
            low = Concatenation() <AND> high = Concatenation()
            { e = Syntax.between(e, negated, symmetric, low, high); }
        |
            <SIMILAR> <TO> low = Concatenation() escape = Escape()
            { e = Syntax.not(negated, Syntax.function("similar_to", getPos(), e, low, escape)); }
        |
            (
                <LIKE>
                { operator = negated ? SqlStdOperatorTable.NOT_LIKE : SqlStdOperatorTable.LIKE; }
            |
                <ILIKE>
                { operator = negated ? SqlLibraryOperators.NOT_ILIKE : SqlLibraryOperators.ILIKE; }
            )
            (
                e = Quantified(operator, e)
            |
                low = Concatenation() escape = Escape()
                { e = operator.createCall(getPos(), Syntax.given(e, low, escape)); }
            )
        )
    ]
    { return e; }
}

SqlNode Escape() : { SqlNode escape = null; }
{
    [ LOOKAHEAD(2) <ESCAPE> escape = Concatenation() ] { return escape; }
}

SqlNode Concatenation() :
{
    SqlNode e, other;
    String symbol;
}
{
    e = Signed() e = Addition(e)
    (
        ( <CONCAT> | <REGEX_MATCH> ) { symbol = token.image; }
        (
            e = Quantified(Syntax.operator(symbol), e)
        |
            other = Signed() other = Addition(other)
            { e = Syntax.function(symbol, getPos(), e, other); }
        )
    )*
    { return e; }
}

SqlNode Addition(SqlNode e) :
{
    SqlNode other;
    SqlOperator operator;
}
{
    e = Multiplication(e)
    (
        ( <PLUS> { operator = SqlStdOperatorTable.PLUS; }
        | <MINUS> { operator = SqlStdOperatorTable.MINUS; } )
        other = Signed() other = Multiplication(other)
        { e = operator.createCall(getPos(), e, other); }
    )*
    { return e; }
}

SqlNode Multiplication(SqlNode e) :
{
    SqlNode other;
    SqlOperator operator;
}
{
    e = Exponentiation(e)
    (
        ( <STAR> { operator = SqlStdOperatorTable.MULTIPLY; }
        | <SLASH> { operator = SqlStdOperatorTable.DIVIDE; }
        | <PERCENT_REMAINDER> { operator = SqlStdOperatorTable.PERCENT_REMAINDER; } )
        other = Signed() other = Exponentiation(other)
        { e = operator.createCall(getPos(), e, other); }
    )*
    { return e; }
}

SqlNode Exponentiation(SqlNode e) : { SqlNode other; }
{
    e = InZone(e)
    ( <CARET> other = Signed() other = InZone(other) { e = Syntax.function("^", getPos(), e, other); } )*
    { return e; }
}

SqlNode InZone(SqlNode e) : { SqlNode zone; }
{
    (
        LOOKAHEAD(2)
        (
            <AT> <TIME> <ZONE> zone = Signed()
            { e = Syntax.function("timezone", getPos(), zone, e); }
        |
            <COLLATE> zone = QualifiedName()
            { Syntax.requireCodePointOrder((SqlIdentifier) zone); }
        )
    )*
    { return e; }
}

SqlNode Signed() :
{
    SqlParserPos pos;
    SqlNode e, index;
    TypeName type;
}
{
    <MINUS> { pos = getPos(); } e = Signed() { return Syntax.negative(e, pos); }
|
    <PLUS> { pos = getPos(); } e = Signed()
    { return SqlStdOperatorTable.UNARY_PLUS.createCall(pos, e); }
|
    e = Operand()
    (
        <INFIX_CAST> type = CastType() { e = Syntax.cast(e, type, getPos()); }
    |
        <LBRACKET> index = Scalar() <RBRACKET>
        { e = SqlStdOperatorTable.ITEM.createCall(getPos(), e, index); }
    )*
    { return e; }
}

SqlNode Operand() :
{
    SqlParserPos pos;
    SqlNode e;
    SqlIdentifier name;
    TypeName type;
    List<SqlNode> values = new ArrayList<SqlNode>();
}
{
    (
        e = UnsignedNumericLiteral()
    |
        e = Text()
    |
        <NULL> { e = SqlLiteral.createNull(getPos()); }
    |
        ( <TRUE> | <FALSE> ) { e = SqlLiteral.createBoolean(token.kind == TRUE, getPos()); }
    |
        e = DynamicParam()
    |
        e = Default()
    |
        e = Parenthesized()
    |
        e = Choice()
    |
        <ARRAY> { pos = getPos(); }
        (
            <LBRACKET> [ values = Scalars() ] <RBRACKET>
            { e = SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(pos, values); }
        |
            e = Parenthesized() { e = SqlStdOperatorTable.ARRAY_QUERY.createCall(pos, e); }
        )
    |
        LOOKAHEAD(2) <ROW> { pos = getPos(); } <LPAREN> [ values = Scalars() ] <RPAREN>
        { e = SqlStdOperatorTable.ROW.createCall(pos, values); }
    |
        LOOKAHEAD(2) <EXISTS> { pos = getPos(); } <LPAREN> e = FullQuery() <RPAREN>
        { e = SqlStdOperatorTable.EXISTS.createCall(pos, e); }
    |
        LOOKAHEAD(WrittenType() <QUOTED_STRING>) type = WrittenType() { pos = getPos(); } e = Text()
        type = IntervalFields(type) { e = Syntax.cast(e, type.beforeText(), pos); }
    |
        LOOKAHEAD(2) e = KeywordCall()
    |
        e = ClockReading()
    |
        name = QualifiedName() ( e = CallOf(name) | { e = name; } )
    )
    { return e; }
}

SqlNode Text() : {}
{
    <QUOTED_STRING> { return SqlLiteral.createCharString(token.image.substring(1), getPos()); }
}

/** A value, a subquery or a row. */
SqlNode Parenthesized() : { SqlNodeList items; }
{
    items = QueryOrScalars()
    { return items.size() == 1 ? items.get(0) : SqlStdOperatorTable.ROW.createCall(items); }
}

SqlNodeList QueryOrScalars() :
{
    SqlParserPos pos;
    SqlNode query;
    List<SqlNode> items;
}
{
    <LPAREN> { pos = getPos(); }
    (
        LOOKAHEAD(QueryStart()) query = FullQuery() { items = List.of(query); }
    |
        items = Scalars()
        [
            LOOKAHEAD({ items.size() == 1 && items.get(0).isA(SqlKind.QUERY) })
            query = QueryTail(null, items.get(0)) { items = List.of(query); }
        ]
    )
    <RPAREN>
    { return new SqlNodeList(items, pos); }
}

SqlNode Choice() :
{
    SqlParserPos pos;
    SqlNode e;
    SqlNode tested = null;
    SqlNode otherwise = null;
    SqlNodeList whens = new SqlNodeList(SqlParserPos.ZERO);
    SqlNodeList thens = new SqlNodeList(SqlParserPos.ZERO);
}
{
    <CASE> { pos = getPos(); } [ tested = Scalar() ]
    ( <WHEN> e = Scalar() { whens.add(e); } <THEN> e = Scalar() { thens.add(e); } )+
    [ <ELSE> otherwise = Scalar() ] <END>
    { return SqlCase.createSwitched(pos, tested, whens, thens, otherwise); }
}

TypeName CastType() : { TypeName type; }
{
    type = WrittenType() type = IntervalFields(type)
    ( LOOKAHEAD(2) <LBRACKET> <RBRACKET> { type = type.array(); } )*
    { return type; }
}

TypeName WrittenType() :
{
    SqlIdentifier first;
    String name;
    List<Integer> modifiers = List.of();
}
{
    first = QualifiedName() { name = Syntax.builtIn(first); }
    [ ( <PRECISION> | <VARYING> ) { name += " " + token.image; } ]
    [ LOOKAHEAD(2) modifiers = TypeModifiers() ]
    [
        LOOKAHEAD(2) ( <WITH> | <WITHOUT> ) { name += " " + token.image + " time zone"; }
        <TIME> <ZONE>
    ]
    { return new TypeName(name.toLowerCase(Locale.ROOT), modifiers); }
}

TypeName IntervalFields(TypeName type) :
{
    String name;
    List<Integer> modifiers = type.modifiers();
}
{
    [
        LOOKAHEAD(IntervalField(), { type.name().equals("interval") })
        IntervalField() { name = "interval " + token.image.replaceFirst("[sS]$", ""); }
        [ LOOKAHEAD(2) <TO> IntervalField() { name += " to " + token.image; } ]
        [ LOOKAHEAD(2) modifiers = TypeModifiers() ]
        { type = new TypeName(name.toLowerCase(Locale.ROOT), modifiers); }
    ]
    { return type; }
}

void IntervalField() : {}
{
    <YEAR> | <MONTH> | <WEEK> | <DAY> | <HOUR> | <MINUTE> | <SECOND>
|
    <YEARS> | <MONTHS> | <WEEKS> | <DAYS> | <HOURS> | <MINUTES> | <SECONDS>
}

List<Integer> TypeModifiers() :
{
    List<Integer> modifiers = new ArrayList<Integer>();
    int number;
}
{
    <LPAREN> number = WholeNumber() { modifiers.add(number); }
    ( <COMMA> number = WholeNumber() { modifiers.add(number); } )* <RPAREN>
    { return modifiers; }
}
