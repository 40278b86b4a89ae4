<#-- The clauses of a query. -->

SqlNode FullQuery() :
{
    SqlNodeList with = null;
    SqlNode query;
}
{
    [ with = WithItems() ]
    query = SimpleQuery()
    query = QueryTail(with, query)
    { return query; }
}

/** What follows the first operand of a query. */
SqlNode QueryTail(SqlNodeList with, SqlNode first) :
{
    List<Object> operands = new ArrayList<Object>();
    SqlOperator operator;
    SqlNode operand;
    SqlNodeList order = SqlNodeList.EMPTY;
    SqlNode limit = null;
    SqlNode offset = null;
}
{
    { operands.add(first); }
    (
        operator = BinaryQueryOperator()
        { operands.add(new SqlParserUtil.ToTreeListItem(operator, getPos())); }
        operand = SimpleQuery() { operands.add(operand); }
    )*
    [ order = OrderKeys() ]
    [ limit = RowLimit() [ offset = RowOffset() ] | offset = RowOffset() [ limit = RowLimit() ] ]
    { return Syntax.query(with, SqlParserUtil.toTree(operands), order, offset, limit); }
}

SqlNode SimpleQuery() :
{
    SqlNode query;
    SqlParserPos pos;
    List<SqlNode> rows = new ArrayList<SqlNode>();
}
{
    query = SelectQuery() { return query; }
|
    <VALUES> { pos = getPos(); } ValuesRow(rows) ( <COMMA> ValuesRow(rows) )*
    { return SqlStdOperatorTable.VALUES.createCall(pos, rows); }
|
    <TABLE> query = TableName()
    { return Syntax.select(SqlIdentifier.star(getPos()), query); }
|
    <LPAREN> query = FullQuery() <RPAREN> { return query; }
}

void ValuesRow(List<SqlNode> rows) :
{
    SqlParserPos pos;
    List<SqlNode> values;
}
{
    <LPAREN> { pos = getPos(); } values = Scalars() <RPAREN>
    { rows.add(SqlStdOperatorTable.ROW.createCall(pos, values)); }
}

SqlNodeList WithItems() :
{
    SqlNodeList items;
    boolean recursive = false;
}
{
    <WITH> { items = new SqlNodeList(getPos()); }
    [ LOOKAHEAD(<RECURSIVE> SimpleIdentifier()) <RECURSIVE> { recursive = true; } ]
    WithItem(items, recursive) ( <COMMA> WithItem(items, recursive) )*
    { return items; }
}

void WithItem(SqlNodeList items, boolean recursive) :
{
    SqlIdentifier name;
    SqlNodeList columns = null;
    SqlNode query;
}
{
    name = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ]
    <AS> [ [ <NOT> ] <MATERIALIZED> ] <LPAREN>
    [
        ( <INSERT> | <UPDATE> | <DELETE> )
        { refuse("A change inside WITH is not supported. Run it as a statement of its own."); }
    ]
    query = FullQuery() <RPAREN>
    {
        SqlParserPos pos = name.getParserPosition();
        items.add(
            new SqlWithItem(pos, name, columns, query, SqlLiteral.createBoolean(recursive, pos)));
    }
}

SqlNode SelectQuery() :
{
    SqlParserPos pos;
    SqlNodeList keywords = new SqlNodeList(SqlParserPos.ZERO);
    List<SqlNode> distinctOn = null;
    SqlNodeList outputs = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode from = null;
    SqlNode where = null;
    SqlNodeList keys = null;
    SqlNode having = null;
    SqlNodeList windows = new SqlNodeList(SqlParserPos.ZERO);
}
{
    <SELECT> { pos = getPos(); }
    [
        <ALL>
    |
        LOOKAHEAD(2) <DISTINCT> <ON> <LPAREN> distinctOn = Scalars() <RPAREN>
    |
        <DISTINCT> { keywords.add(SqlSelectKeyword.DISTINCT.symbol(getPos())); }
    ]
    Output(outputs) ( <COMMA> Output(outputs) )*
    [ <FROM> from = FromItems() ]
    [ <WHERE> where = Scalar() ]
    [ keys = GroupKeys() ]
    [ <HAVING> having = Scalar() ]
    [ <WINDOW> NamedWindow(windows) ( <COMMA> NamedWindow(windows) )* ]
    {
        return Syntax.withDistinctOn(
            new SqlSelect(pos, keywords, outputs, from, where, keys, having, windows, null, null,
                null, null, null),
            distinctOn);
    }
}

void Output(SqlNodeList outputs) :
{
    SqlNode value;
    SqlIdentifier alias;
}
{
    <STAR> { outputs.add(SqlIdentifier.star(getPos())); }
|
    value = Scalar()
    [
        [ <AS> { nextIsName(); } ] alias = SimpleIdentifier()
        { value = Syntax.as(value, alias, SqlNodeList.EMPTY); }
    ]
    { outputs.add(value); }
}

/** A comma binds less tightly than JOIN. */
SqlNode FromItems() :
{
    SqlNode from;
    SqlNode item;
}
{
    from = FromItem() from = Joins(from)
    (
        <COMMA> item = FromItem() item = Joins(item)
        { from = Syntax.join(from, false, JoinType.COMMA.symbol(getPos()), item, null); }
    )*
    { return from; }
}

SqlNode Joins(SqlNode left) :
{
    SqlLiteral type;
    SqlNode right;
    SqlNode condition;
}
{
    (
        <CROSS> <JOIN> right = FromItem()
        { left = Syntax.join(left, false, JoinType.CROSS.symbol(getPos()), right, null); }
    |
        <NATURAL> type = JoinType() right = FromItem()
        { left = Syntax.join(left, true, type, right, null); }
    |
        type = JoinType() right = FromItem() right = Joins(right)
        (
            <ON> condition = Scalar()
        |
            <USING> condition = ParenthesizedSimpleIdentifierList()
            [ <AS> { refuse("An alias after USING is not supported. Name its columns alone."); } ]
        )
        { left = Syntax.join(left, false, type, right, condition); }
    )*
    { return left; }
}

SqlNode FromItem() :
{
    boolean lateral = false;
    SqlNode item;
    SqlIdentifier name;
    SqlIdentifier alias = null;
    SqlNodeList columns = SqlNodeList.EMPTY;
}
{
    [ <LATERAL> { lateral = true; } ]
    (
        <LPAREN>
        (
            LOOKAHEAD(QueryStart()) item = FullQuery()
        |
            item = FromItem()
            (
                LOOKAHEAD({ item.isA(SqlKind.QUERY) }) item = QueryTail(null, item)
            |
                item = Joins(item)
            )
        )
        <RPAREN>
    |
        LOOKAHEAD(QualifiedName() <LPAREN>) name = QualifiedName() item = CallOf(name)
        [
            LOOKAHEAD(2) <WITH> <ORDINALITY>
            { refuse("WITH ORDINALITY is not supported. Select ROW_NUMBER() OVER () instead."); }
        ]
    |
        item = TableName()
    )
    [ [ <AS> ] alias = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ] ]
    { return Syntax.fromItem(item, lateral, alias, columns); }
}

/** Only to look ahead with. */
void QueryStart() : {}
{
    <SELECT> | <WITH> | <TABLE> | <VALUES> <LPAREN>
}

SqlNodeList GroupKeys() :
{
    SqlNodeList keys;
    boolean distinct = false;
}
{
    <GROUP> { keys = new SqlNodeList(getPos()); } <BY> [ <ALL> | <DISTINCT> { distinct = true; } ]
    GroupKey(keys) ( <COMMA> GroupKey(keys) )*
    {
        return distinct
            ? SqlNodeList.of(SqlInternalOperators.GROUP_BY_DISTINCT.createCall(keys))
            : keys;
    }
}

void GroupKey(SqlNodeList keys) :
{
    SqlOperator operator;
    SqlNodeList sets;
    List<SqlNode> values;
    SqlNode key;
}
{
    LOOKAHEAD(2) <GROUPING> <SETS> { sets = new SqlNodeList(getPos()); }
    <LPAREN> GroupKey(sets) ( <COMMA> GroupKey(sets) )* <RPAREN>
    { keys.add(SqlStdOperatorTable.GROUPING_SETS.createCall(sets)); }
|
    LOOKAHEAD(2)
    ( <ROLLUP> { operator = SqlStdOperatorTable.ROLLUP; }
    | <CUBE> { operator = SqlStdOperatorTable.CUBE; } )
    <LPAREN> values = Scalars() <RPAREN> { keys.add(operator.createCall(getPos(), values)); }
|
    LOOKAHEAD(2) <LPAREN> <RPAREN> { keys.add(SqlStdOperatorTable.ROW.createCall(getPos())); }
|
    key = Scalar() { keys.add(key); }
}

SqlNodeList OrderKeys() : { SqlNodeList keys; }
{
    <ORDER> { keys = new SqlNodeList(getPos()); } <BY> OrderKey(keys) ( <COMMA> OrderKey(keys) )*
    { return keys; }
}

void OrderKey(SqlNodeList keys) : { SqlNode key; }
{
    key = Scalar()
    [
        <ASC>
    |
        <DESC> { key = SqlStdOperatorTable.DESC.createCall(getPos(), key); }
    |
        <USING>
        ( <LT> | <GT> { key = SqlStdOperatorTable.DESC.createCall(getPos(), key); } )
    ]
    [
        <NULLS>
        (
            <FIRST> { key = SqlStdOperatorTable.NULLS_FIRST.createCall(getPos(), key); }
        |
            <LAST> { key = SqlStdOperatorTable.NULLS_LAST.createCall(getPos(), key); }
        )
    ]
    { keys.add(key); }
}

/** Null for no limit. */
SqlNode RowLimit() : { SqlNode count = null; }
{
    <LIMIT> ( <ALL> | count = Scalar() ) { return count; }
|
    <FETCH> ( <FIRST> | <NEXT> )
    (
        LOOKAHEAD(2) ( <ROW> | <ROWS> ) FetchEnd()
        { return SqlLiteral.createExactNumeric("1", getPos()); }
    |
        count = Signed() ( <ROW> | <ROWS> ) FetchEnd() { return count; }
    )
}

void FetchEnd() : {}
{
    <ONLY>
|
    <WITH> <TIES>
    { refuse("WITH TIES is not supported. Compare RANK() OVER (ORDER BY ...) with the count."); }
}

SqlNode RowOffset() : { SqlNode count; }
{
    <OFFSET> count = Scalar() [ <ROW> | <ROWS> ] { return count; }
}
