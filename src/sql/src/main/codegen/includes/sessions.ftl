<#-- Statements about a session: its transaction and its settings. -->

TransactionStatement WholeTransactionStatement() :
{
    TransactionStatement.Verb verb;
    SqlIdentifier savepoint = null;
    Boolean readOnly = null;
}
{
    (
        ( <BEGIN> [ <WORK> | <TRANSACTION> ] | <START> <TRANSACTION> )
        { verb = TransactionStatement.Verb.BEGIN; } readOnly = TransactionModes()
    |
        <SET> <TRANSACTION> { verb = TransactionStatement.Verb.SET; } readOnly = TransactionModes()
    |
        ( <COMMIT> | <END> ) [ <WORK> | <TRANSACTION> ] { verb = TransactionStatement.Verb.COMMIT; }
    |
        ( <ROLLBACK> | <ABORT> ) [ <WORK> | <TRANSACTION> ]
        { verb = TransactionStatement.Verb.ROLLBACK; }
        [ <TO> savepoint = SavepointName() { verb = TransactionStatement.Verb.ROLLBACK_TO; } ]
    |
        <SAVEPOINT> savepoint = SimpleIdentifier() { verb = TransactionStatement.Verb.SAVEPOINT; }
    |
        <RELEASE> savepoint = SavepointName() { verb = TransactionStatement.Verb.RELEASE; }
    )
    StatementEnd()
    { return new TransactionStatement(verb, savepoint == null ? "" : savepoint.getSimple(), readOnly); }
}

SqlIdentifier SavepointName() : { SqlIdentifier name; }
{
    [ LOOKAHEAD(<SAVEPOINT> SimpleIdentifier()) <SAVEPOINT> ] name = SimpleIdentifier() { return name; }
}

/** Whether they say READ ONLY or READ WRITE, if either. */
Boolean TransactionModes() : { Boolean readOnly = null; }
{
    (
        (
            <ISOLATION> <LEVEL>
            (
                <READ> ( <COMMITTED> | <UNCOMMITTED> )
            |
                <REPEATABLE> <READ>
            |
                <SERIALIZABLE> {
                    refuse("A transaction reads one snapshot, which is less than SERIALIZABLE. Use"
                        + " REPEATABLE READ, with FOR UPDATE on the rows that must not change.");
                }
            )
        |
            <READ> ( <ONLY> { readOnly = true; } | <WRITE> { readOnly = false; } )
        |
            [ <NOT> ] <DEFERRABLE>
        )
        [ <COMMA> ]
    )*
    { return readOnly; }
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
            if (name.equalsIgnoreCase("tacit.gate")) {
                return SettingStatement.Name.GATE;
            } else if (!name.equalsIgnoreCase("tacit.max_read")) {
                refuse("A session has three settings. Write SET TIME ZONE 'UTC', SET tacit.max_read = 64, or SET tacit.gate = on.");
            }
            return SettingStatement.Name.MAX_READ;
        }
    )
}

void SettingWord(List<String> words) : { SqlIdentifier name; }
{
    <QUOTED_STRING> { words.add(token.image.substring(1)); }
|
    ( <PLUS> | <MINUS> | <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <ON> | <TRUE> | <FALSE> )
    { words.add(token.image); }
|
    name = SimpleIdentifier() { words.add(name.getSimple()); }
}
