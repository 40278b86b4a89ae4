<#-- Statements that define tables and views. -->

/** One definition for each table of a DROP, and for each action of an ALTER. */
List<Definition> WholeDefinition(String sql) :
{
    Definition.Builder definition = new Definition.Builder(sql);
}
{
    (
        <CREATE> Creation(definition)
    |
        <ALTER> ( <TABLE> | <MATERIALIZED> <VIEW> ) IfExists(definition) { definition.ifTableExists(); }
        DefinedName(definition, Definition.Verb.ALTER)
        Alteration(definition) ( <COMMA> { definition.next(); } Alteration(definition) )*
    |
        <DROP> Dropping(definition)
    |
        <TRUNCATE> [ <TABLE> ] DefinedNames(definition, Definition.Verb.TRUNCATE)
        [ ( <RESTART> { definition.restarts = true; } | <CONTINUE> ) <IDENTITY> ] Dependents(definition)
    |
        <COMMENT> <ON>
        (
            ( <TABLE> | [ <MATERIALIZED> ] <VIEW> ) DefinedName(definition, Definition.Verb.COMMENT)
        |
            <COLUMN> DefinedName(definition, Definition.Verb.COMMENT_ON_COLUMN)
        )
        <IS> ( <NULL> | <QUOTED_STRING> { definition.text = token.image.substring(1); } )
    |
        <REFRESH> <MATERIALIZED> <VIEW> DefinedName(definition, Definition.Verb.REFRESH)
    |
        <TRUST> [ <TABLE> ] DefinedName(definition, Definition.Verb.TRUST)
    |
        <VACUUM> [ <FULL> ] DefinedName(definition, Definition.Verb.VACUUM)
    )
    StatementEnd()
    { return definition.build(); }
}

void DefinedName(Definition.Builder definition, Definition.Verb verb) : { SqlIdentifier name; }
{
    [ LOOKAHEAD(<ONLY> ( <IDENTIFIER> | <QUOTED_IDENTIFIER> )) <ONLY> ]
    { nextIsName(); } name = TableName() { definition.verb = verb; definition.table = name; }
}

void DefinedNames(Definition.Builder definition, Definition.Verb verb) : {}
{
    DefinedName(definition, verb) ( <COMMA> { definition.next(); } DefinedName(definition, verb) )*
}

String ColumnName() : { SqlIdentifier name; }
{
    { nextIsName(); } name = SimpleIdentifier() { return name.getSimple(); }
}

List<String> ColumnNames() : { List<String> names = new ArrayList<String>(); String name; }
{
    <LPAREN> name = ColumnName() { names.add(name); } ( <COMMA> name = ColumnName() { names.add(name); } )*
    <RPAREN> { return names; }
}

void Dependents(Definition.Builder definition) : {}
{
    [ <CASCADE> { definition.cascade = true; } | <RESTRICT> ]
}

void Creation(Definition.Builder definition) : {}
{
    [ <ENCRYPTED> ]
    (
        <TABLE> IfNotExists(definition) DefinedName(definition, Definition.Verb.CREATE_TABLE)
        (
            LOOKAHEAD(<AS> | <WITH> | <LPAREN> SimpleIdentifier() ( <COMMA> | <RPAREN> ) )
            [ definition.names = ColumnNames() ] [ <WITH> Settings(definition) ]
            DefiningQuery(definition) { definition.verb = Definition.Verb.CREATE_TABLE_AS; }
            [ <WITH> [ <NO> { definition.empty = true; } ] <DATA> ]
        |
            <LPAREN> TableElement(definition) ( <COMMA> TableElement(definition) )* <RPAREN>
            [ <WITH> Settings(definition) ]
        )
    |
        <MATERIALIZED> <VIEW> IfNotExists(definition)
        DefinedName(definition, Definition.Verb.CREATE_MATERIALIZED_VIEW) [ <WITH> Settings(definition) ]
        DefiningQuery(definition)
    |
        [ <OR> <REPLACE> { definition.conditional = true; } ] <VIEW>
        DefinedName(definition, Definition.Verb.CREATE_VIEW) [ definition.names = ColumnNames() ]
        DefiningQuery(definition)
    |
        IndexDefinition(definition)
    )
}

void DefiningQuery(Definition.Builder definition) : { int start; }
{
    <AS> { start = offset(); } FullQuery() { definition.text = definition.inPlace(start, offset()); }
}

void Dropping(Definition.Builder definition) : { Definition.Verb verb; }
{
    (
        <TABLE> { verb = Definition.Verb.DROP_TABLE; }
    |
        <MATERIALIZED> <VIEW> { verb = Definition.Verb.DROP_MATERIALIZED_VIEW; }
    |
        <VIEW> { verb = Definition.Verb.DROP_VIEW; }
    |
        <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ] { verb = Definition.Verb.DROP_INDEX; }
    )
    IfExists(definition) DefinedNames(definition, verb) Dependents(definition)
}

void TableElement(Definition.Builder definition) : {}
{
    LOOKAHEAD(ConstraintStart()) TableConstraint(definition)
|
    LOOKAHEAD({ true }) ColumnDefinition(definition)
}

void ColumnDefinition(Definition.Builder definition) :
{
    SqlIdentifier name;
    TypeName type;
    SqlParserPos pos;
    SqlNode low, high;
    String label = null;
    List<Definition.Option> options = new ArrayList<Definition.Option>();
}
{
    { nextIsName(); } name = SimpleIdentifier() type = CastType() { pos = getPos(); }
    (
        [ <CONSTRAINT> label = ColumnName() ]
        (
            <NULL> { options.add(Definition.Option.of("NULL", getPos())); }
        |
            <NOT> <NULL> { options.add(Definition.Option.of("NOT NULL", getPos())); }
        |
            <RANGE> low = Signed() <TO> high = Signed()
            { options.add(Definition.Option.of("RANGE", low.getParserPosition(), low, high)); }
        |
            ColumnUse(options)
        |
            ColumnDefault(definition, options)
        |
            IdentityClause(options)
        |
            ColumnConstraint(definition, label, Collections.singletonList(name.getSimple()))
        )
        { label = null; }
    )*
    { definition.columns.add(new Definition.Column(name, type, Syntax.position(pos), options)); }
}

void ColumnDefault(Definition.Builder definition, List<Definition.Option> options) :
{
    SqlParserPos pos;
    int start;
}
{
    <DEFAULT_> { pos = getPos(); start = offset(); } Concatenation()
    { options.add(Definition.Option.of("DEFAULT", pos, SqlLiteral.createCharString(definition.between(start, offset()), pos))); }
}

void IdentityClause(List<Definition.Option> options) :
{
    SqlParserPos pos;
    SqlNode value;
}
{
    <GENERATED> { pos = getPos(); }
    ( <ALWAYS> { options.add(Definition.Option.of("ALWAYS", pos)); } | <BY> <DEFAULT_> ) <AS>
    [ <LPAREN> { refuse("A generated column is not supported. Compute its value in a view."); } ]
    <IDENTITY> { options.add(Definition.Option.of("IDENTITY", pos)); }
    [
        <LPAREN>
        (
            <START> [ <WITH> ] value = Signed() { options.add(Definition.Option.of("START", pos, value)); }
        |
            <INCREMENT> [ LOOKAHEAD(1) <BY> ] value = Signed()
            { options.add(Definition.Option.of("INCREMENT", pos, value)); }
        )+
        <RPAREN>
    ]
}

void Alteration(Definition.Builder definition) :
{
    String name;
}
{
    <SET> Settings(definition) { definition.verb = Definition.Verb.ALTER; }
|
    <ALTER> [ <COLUMN> ] ColumnAlteration(definition) { definition.verb = Definition.Verb.ALTER_COLUMN; }
|
    <ADD> { definition.verb = Definition.Verb.ADD; definition.conditional = false; }
    (
        LOOKAHEAD(ConstraintStart()) TableConstraint(definition)
    |
        [ LOOKAHEAD(1) <COLUMN> ] IfNotExists(definition) ColumnDefinition(definition)
    )
|
    <DROP> { definition.conditional = false; definition.cascade = false; }
    (
        <CONSTRAINT> { definition.verb = Definition.Verb.DROP_CONSTRAINT; }
    |
        [ <COLUMN> ] { definition.verb = Definition.Verb.DROP_COLUMN; }
    )
    IfExists(definition) name = ColumnName() { definition.names.add(name); } Dependents(definition)
|
    <RENAME>
    (
        <TO> { definition.verb = Definition.Verb.RENAME_TABLE; }
    |
        [ <COLUMN> ] name = ColumnName() <TO>
        { definition.names.add(name); definition.verb = Definition.Verb.RENAME_COLUMN; }
    )
    name = ColumnName() { definition.names.add(name); }
}

void ColumnAlteration(Definition.Builder definition) :
{
        SqlIdentifier name;
    TypeName type = null;
    SqlParserPos pos;
    SqlNode value;
    List<Definition.Option> options = new ArrayList<Definition.Option>();
}
{
    { nextIsName(); } name = SimpleIdentifier()
    (
        <SET>
        (
            ColumnUse(options)
        |
            ColumnDefault(definition, options)
        |
            <NOT> <NULL> { options.add(Definition.Option.of("NOT NULL", getPos())); }
        |
            <DATA> type = NewType()
        )
    |
        <DROP>
        (
            <DEFAULT_> { options.add(Definition.Option.of("DEFAULT", getPos())); }
        |
            <NOT> <NULL> { options.add(Definition.Option.of("NULL", getPos())); }
        )
    |
        <ADD> IdentityClause(options)
    |
        <RESTART> { pos = getPos(); }
        (
            [ <WITH> ] value = Signed() { options.add(Definition.Option.of("RESTART", pos, value)); }
        |
            { options.add(Definition.Option.of("RESTART", pos)); }
        )
    |
        type = NewType()
    )
    { definition.columns.add(new Definition.Column(name, type, Syntax.position(name), options)); }
}

TypeName NewType() : { TypeName type; }
{
    <TYPE> type = CastType()
    [ <USING> { refuse("USING is not supported. Add a column of the new type, UPDATE it, and drop the old one."); } ]
    { return type; }
}

void IfExists(Definition.Builder definition) : {}
{
    [ LOOKAHEAD(2) <IF> <EXISTS> { definition.conditional = true; } ]
}

void IfNotExists(Definition.Builder definition) : {}
{
    [ LOOKAHEAD(2) <IF> <NOT> <EXISTS> { definition.conditional = true; } ]
}

void ColumnUse(List<Definition.Option> options) :
{
    SqlParserPos pos;
    List<SqlNode> names = new ArrayList<SqlNode>();
    SqlNode domain;
}
{
    <ROLES> { pos = getPos(); } <LPAREN> [ AddSimpleIdentifiers(names) ] <RPAREN>
    { options.add(new Definition.Option("ROLES", Syntax.position(pos), names)); }
|
    <DOMAIN> { pos = getPos(); nextIsName(); } domain = SimpleIdentifier()
    { options.add(Definition.Option.of("DOMAIN", pos, domain)); }
}

void Settings(Definition.Builder definition) : {}
{
    <LPAREN> Setting(definition) ( <COMMA> Setting(definition) )* <RPAREN>
}

void Setting(Definition.Builder definition) :
{
    SqlIdentifier name;
    SqlNode value;
}
{
    name = SimpleIdentifier() <EQ> value = Signed()
    { definition.settings.add(Definition.Option.of(name.getSimple(), name.getParserPosition(), value)); }
}
