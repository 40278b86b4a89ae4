<#-- Statements that define tables and views, and the one that sets the time zone. -->

Definition WholeDefinition() :
{
    Definition.Builder definition = new Definition.Builder();
}
{
    (
        <CREATE> [ <ENCRYPTED> ]
        (
            CreateTable(definition)
        |
            <MATERIALIZED> <VIEW> IfNotExists(definition)
            DefinedName(definition, Definition.Verb.CREATE_VIEW) [ <WITH> Settings(definition) ]
            <AS> { definition.query = Syntax.position(getPos()); } FullQuery()
        )
    |
        <ALTER> ( <TABLE> | <MATERIALIZED> <VIEW> ) DefinedName(definition, Definition.Verb.ALTER)
        Alteration(definition)
    |
        <DROP>
        (
            <TABLE> IfExists(definition) DefinedName(definition, Definition.Verb.DROP_TABLE)
        |
            <MATERIALIZED> <VIEW> IfExists(definition)
            DefinedName(definition, Definition.Verb.DROP_VIEW)
        )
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
    { nextIsName(); } name = TableName() { definition.verb = verb; definition.table = name; }
}

void IfExists(Definition.Builder definition) : {}
{
    [ LOOKAHEAD(2) <IF> <EXISTS> { definition.conditional = true; } ]
}

void IfNotExists(Definition.Builder definition) : {}
{
    [ LOOKAHEAD(2) <IF> <NOT> <EXISTS> { definition.conditional = true; } ]
}

void CreateTable(Definition.Builder definition) : {}
{
    <TABLE> IfNotExists(definition) DefinedName(definition, Definition.Verb.CREATE_TABLE)
    [
        <AS> {
            refuse("CREATE TABLE AS is not supported. List the columns, then use INSERT or"
                + " `tacit load`.");
        }
    ]
    <LPAREN> ColumnDefinition(definition) ( <COMMA> ColumnDefinition(definition) )* <RPAREN>
    [ <WITH> Settings(definition) ]
}

void ColumnDefinition(Definition.Builder definition) :
{
    SqlIdentifier name;
    TypeName type;
    SqlParserPos pos;
    SqlNode low, high;
    List<Definition.Option> options = new ArrayList<Definition.Option>();
}
{
    { nextIsName(); } name = SimpleIdentifier() { Constraints.refuse(name); } type = CastType() { pos = getPos(); }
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
        LOOKAHEAD(<IDENTIFIER>, { Constraints.startAt(getToken(1).image) })
        low = SimpleIdentifier() { Constraints.refuse((SqlIdentifier) low); }
    |
        <DEFAULT_> {
            refuse("DEFAULT is not supported: a value that is left out is NULL. Give the value in"
                + " each INSERT.");
        }
    )*
    { definition.columns.add(new Definition.Column(name, type, Syntax.position(pos), options)); }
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

void Alteration(Definition.Builder definition) :
{
    SqlIdentifier name;
    List<Definition.Option> options = new ArrayList<Definition.Option>();
}
{
    <SET> Settings(definition)
|
    <ALTER> [ <COLUMN> ] { nextIsName(); } name = SimpleIdentifier() <SET> ColumnUse(options)
    { definition.columns.add(new Definition.Column(name, null, Syntax.position(name), options)); }
|
    ( <ADD> | <DROP> | <RENAME> )
    { refuse("ALTER TABLE cannot add, drop or rename. Make a new table, and load the rows into it."); }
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

SettingStatement WholeSettingStatement() :
{
    SettingStatement.Name name;
    boolean show = false;
    List<String> words = new ArrayList<String>();
}
{
    (
        <SHOW> name = SessionSetting() { show = true; }
    |
        <RESET> name = SessionSetting()
    |
        <SET> name = SessionSetting() [ LOOKAHEAD(1) ( <TO> | <EQ> ) ]
        ( <DEFAULT_> | SettingWord(words) ( SettingWord(words) )* )
    )
    StatementEnd()
    { return new SettingStatement(name, show, words.isEmpty() ? null : String.join(" ", words)); }
}

SettingStatement.Name SessionSetting() : { String name = ""; }
{
    [ LOOKAHEAD(1) <SESSION> ]
    (
        ( <TIME> <ZONE> | <TIMEZONE> ) { return SettingStatement.Name.TIME_ZONE; }
    |
        ( <IDENTIFIER> | <ALL> ) { name = token.image; }
        [ <DOT> <IDENTIFIER> { name += "." + token.image; } ]
        {
            if (!name.equalsIgnoreCase("tacit.max_read")) {
                refuse("A session has two settings. Write SET TIME ZONE 'UTC', or SET tacit.max_read = 64.");
            }
            return SettingStatement.Name.MAX_READ;
        }
    )
}

void SettingWord(List<String> words) : { SqlIdentifier name; }
{
    <QUOTED_STRING> { words.add(token.image.substring(1)); }
|
    ( <PLUS> | <MINUS> | <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> )
    { words.add(token.image); }
|
    name = SimpleIdentifier() { words.add(name.getSimple()); }
}
