<#-- Calls and windows. A call with keywords inside becomes the plain call that it stands for. -->

SqlNode CallOf(SqlIdentifier name) :
{
    SqlLiteral quantifier = null;
    List<SqlNode> arguments = List.of();
    SqlNodeList order = null;
    SqlNode call, e;
}
{
    <LPAREN>
    [
        <STAR> { arguments = List.of(SqlIdentifier.star(getPos())); }
    |
        LOOKAHEAD(QueryStart()) e = FullQuery() { arguments = List.of(e); }
    |
        [ quantifier = AllOrDistinct() ] arguments = Scalars() [ order = OrderKeys() ]
    ]
    <RPAREN>
    { call = Syntax.call(name, quantifier, arguments, order); }
    [
        LOOKAHEAD(2) <WITHIN> <GROUP> <LPAREN> order = OrderKeys() <RPAREN>
        { call = SqlStdOperatorTable.WITHIN_GROUP.createCall(getPos(), call, order); }
    ]
    [
        LOOKAHEAD(2) <FILTER> <LPAREN> <WHERE> e = Scalar() <RPAREN>
        { call = SqlStdOperatorTable.FILTER.createCall(getPos(), call, e); }
    ]
    [
        LOOKAHEAD(2) <OVER> ( e = SimpleIdentifier() | e = WindowDefinition() )
        { call = SqlStdOperatorTable.OVER.createCall(getPos(), call, e); }
    ]
    { return call; }
}

SqlNode KeywordCall() :
{
    SqlParserPos pos = getPos();
    SqlNode e, first;
    SqlNode second = null;
    SqlNode third = null;
    TypeName type;
    String name = "btrim";
    List<SqlNode> arguments = new ArrayList<SqlNode>();
}
{
    <CAST> { pos = getPos(); } <LPAREN> e = Scalar() <AS> type = CastType() <RPAREN>
    { return Syntax.cast(e, type, pos); }
|
    ( <LEFT> | <RIGHT> ) e = CallOf(new SqlIdentifier(unquotedIdentifier(), getPos()))
    { return e; }
|
    <EXTRACT> { pos = getPos(); } <LPAREN>
    (
        first = Text()
    |
        first = SimpleIdentifier()
        { first = SqlLiteral.createCharString(first.toString(), getPos()); }
    )
    <FROM> e = Scalar() <RPAREN> { return Syntax.function("extract", pos, first, e); }
|
    <POSITION> { pos = getPos(); } <LPAREN> first = Concatenation() <IN> e = Concatenation() <RPAREN>
    { return Syntax.function("strpos", pos, e, first); }
|
    <SUBSTRING> { pos = getPos(); } <LPAREN> e = Scalar()
    (
        ( <COMMA> | <FROM> ) second = Scalar() [ ( <COMMA> | <FOR> ) third = Scalar() ]
    |
        <FOR> third = Scalar()
        ( <FROM> second = Scalar() | { second = SqlLiteral.createExactNumeric("1", pos); } )
    )
    <RPAREN> { return Syntax.function("substring", pos, e, second, third); }
|
    <OVERLAY> { pos = getPos(); } <LPAREN> e = Scalar() ( <COMMA> | <PLACING> ) first = Scalar()
    ( <COMMA> | <FROM> ) second = Scalar() [ ( <COMMA> | <FOR> ) third = Scalar() ] <RPAREN>
    { return Syntax.function("overlay", pos, e, first, second, third); }
|
    <TRIM> { pos = getPos(); } <LPAREN>
    [ <BOTH> | <LEADING> { name = "ltrim"; } | <TRAILING> { name = "rtrim"; } ]
    (
        <FROM> e = Scalar()
    |
        e = Scalar() [ <FROM> { second = e; } e = Scalar() | <COMMA> second = Scalar() ]
    )
    <RPAREN> { return Syntax.function(name, pos, e, second); }
}

SqlNode ClockReading() :
{
    SqlIdentifier name;
    SqlNode precision = null;
}
{
    ( <CURRENT_DATE> | <CURRENT_TIME> | <CURRENT_TIMESTAMP> | <LOCALTIME> | <LOCALTIMESTAMP> )
    { name = new SqlIdentifier(unquotedIdentifier(), getPos()); }
    [ <LPAREN> [ precision = UnsignedNumericLiteral() ] <RPAREN> ]
    { return Syntax.call(name, null, Syntax.given(precision), null); }
}

void NamedWindow(SqlNodeList windows) :
{
    SqlIdentifier name;
    SqlNode window;
}
{
    name = SimpleIdentifier() <AS> window = WindowDefinition()
    { windows.add(Syntax.as(window, name, SqlNodeList.EMPTY)); }
}

SqlNode WindowDefinition() :
{
    SqlParserPos pos;
    SqlIdentifier base = null;
    List<SqlNode> partition = List.of();
    SqlNodeList order = SqlNodeList.EMPTY;
    List<SqlNode> offsets = new ArrayList<SqlNode>();
    Frame frame = null;
}
{
    <LPAREN> { pos = getPos(); }
    [
        LOOKAHEAD(SimpleIdentifier(),
            { !List.of(PARTITION, ROWS, RANGE, GROUPS).contains(getToken(1).kind) })
        base = SimpleIdentifier()
    ]
    [ <PARTITION> <BY> partition = Scalars() ]
    [ order = OrderKeys() ]
    [ frame = WindowFrame(offsets) ]
    <RPAREN>
    { return new WindowSyntax(base, partition, order, frame, offsets).node(pos); }
}

Frame WindowFrame(List<SqlNode> offsets) :
{
    Frame.Unit unit;
    Frame.Bound start;
    Frame.Bound end = Frame.Bound.CURRENT_ROW;
    Frame.Exclusion exclusion = Frame.Exclusion.NO_OTHERS;
}
{
    ( <ROWS> | <RANGE> | <GROUPS> )
    { unit = Frame.Unit.valueOf(token.image.toUpperCase(Locale.ROOT)); }
    (
        LOOKAHEAD(<BETWEEN>) <BETWEEN> start = FrameBound(offsets) <AND> end = FrameBound(offsets)
    |
        start = FrameBound(offsets)
    )
    [
        <EXCLUDE>
        (
            <CURRENT> <ROW> { exclusion = Frame.Exclusion.CURRENT_ROW; }
        |
            <GROUP> { exclusion = Frame.Exclusion.GROUP; }
        |
            <TIES> { exclusion = Frame.Exclusion.TIES; }
        |
            <NO> <OTHERS>
        )
    ]
    { return new Frame(unit, start, end, exclusion); }
}

Frame.Bound FrameBound(List<SqlNode> offsets) : { SqlNode offset; }
{
    LOOKAHEAD(2) <CURRENT> <ROW> { return Frame.Bound.CURRENT_ROW; }
|
    LOOKAHEAD(2) <UNBOUNDED>
    (
        <PRECEDING> { return Frame.Bound.UNBOUNDED_PRECEDING; }
    |
        <FOLLOWING> { return Frame.Bound.UNBOUNDED_FOLLOWING; }
    )
|
    offset = Concatenation() { offsets.add(offset); }
    ( <PRECEDING> { return Frame.Bound.PRECEDING; } | <FOLLOWING> { return Frame.Bound.FOLLOWING; } )
}
