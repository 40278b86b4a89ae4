<#-- Keys, references, checks and indexes. -->

/** Only to look ahead with. */
void ConstraintStart() : {}
{
    <CONSTRAINT> | ( <PRIMARY> | <FOREIGN> ) <KEY> | ( <UNIQUE> | <CHECK> ) <LPAREN>
}

void TableConstraint(Definition.Builder definition) :
{
    String name = null;
    List<String> columns;
    boolean primary = false;
}
{
    [ <CONSTRAINT> name = ColumnName() ]
    (
        ( <PRIMARY> <KEY> { primary = true; } | <UNIQUE> ) columns = ColumnNames()
        { definition.constraints.add(new Constraint.Key(name, columns, primary)); }
    |
        <FOREIGN> <KEY> columns = ColumnNames() ReferencesClause(definition, name, columns)
    |
        CheckClause(definition, name)
    )
    CheckingTime()
}

void ColumnConstraint(Definition.Builder definition, String name, List<String> column) : {}
{
    (
        <PRIMARY> <KEY> { definition.constraints.add(new Constraint.Key(name, column, true)); }
    |
        <UNIQUE> { definition.constraints.add(new Constraint.Key(name, column, false)); }
    |
        ReferencesClause(definition, name, column)
    |
        CheckClause(definition, name)
    )
    CheckingTime()
}

void CheckingTime() : {}
{
    [ LOOKAHEAD(2) <NOT> <DEFERRABLE> ] [ LOOKAHEAD(2) <INITIALLY> <IMMEDIATE> ]
    [
        ( <DEFERRABLE> | <INITIALLY> <DEFERRED> ) {
            refuse("A constraint is checked after each statement. Leave out DEFERRABLE, and write a row"
                + " before those that refer to it.");
        }
    ]
}

void CheckClause(Definition.Builder definition, String name) : { int start; }
{
    <CHECK> <LPAREN> { start = offset(); } Scalar()
    { definition.constraints.add(new Constraint.Check(name, definition.between(start, offset()), Collections.<String, String>emptyMap())); }
    <RPAREN>
}

void ReferencesClause(Definition.Builder definition, String name, List<String> columns) :
{
    SqlIdentifier table;
    List<String> key = Collections.<String>emptyList();
    Constraint.OnDelete onDelete = Constraint.OnDelete.REFUSE;
    Constraint.OnDelete onUpdate;
}
{
    <REFERENCES> { nextIsName(); } table = TableName() [ key = ColumnNames() ]
    (
        <ON>
        (
            <DELETE> onDelete = ReferenceAction()
        |
            <UPDATE> onUpdate = ReferenceAction() {
                if (onUpdate != Constraint.OnDelete.REFUSE) {
                    refuse("A key that rows refer to cannot change. Leave out ON UPDATE.");
                }
            }
        )
    )*
    {
        definition.constraints.add(new Constraint.Reference(
            name, columns, String.join(".", Syntax.withoutSchema(table).names), key, onDelete));
    }
}

Constraint.OnDelete ReferenceAction() : {}
{
    ( <NO> <ACTION> | <RESTRICT> ) { return Constraint.OnDelete.REFUSE; }
|
    <CASCADE> { return Constraint.OnDelete.CASCADE; }
|
    <SET> [ <DEFAULT_> { refuse("SET DEFAULT is not supported. Use SET NULL or CASCADE."); } ] <NULL>
    { return Constraint.OnDelete.SET_NULL; }
}

/** Every column has an index already, so only a unique one needs its terms to be columns. */
void IndexDefinition(Definition.Builder definition) :
{
    boolean unique = false;
    boolean plain = true;
    SqlIdentifier name = null;
    SqlNodeList terms = new SqlNodeList(SqlParserPos.ZERO);
    List<String> columns = new ArrayList<String>();
}
{
    [ <UNIQUE> { unique = true; } ] <INDEX> [ LOOKAHEAD(1) <CONCURRENTLY> ] IfNotExists(definition)
    [ name = SimpleIdentifier() ] <ON> DefinedName(definition, Definition.Verb.CREATE_INDEX)
    [ <USING> SimpleIdentifier() ]
    <LPAREN> OrderKey(terms) ( <COMMA> OrderKey(terms) )* <RPAREN> [ <WHERE> Scalar() { plain = false; } ]
    {
        for (SqlNode term : terms) {
            String column = Syntax.sortedColumn(term);
            plain &= column != null;
            if (column != null) {
                columns.add(column);
            }
        }
        if (unique && !plain) {
            refuse("A unique index is on whole columns of all rows. Store the value in a column, and"
                + " leave that NULL where it need not be unique.");
        }
        String label = name == null ? null : name.getSimple();
        definition.constraints.add(
            unique ? new Constraint.Key(label, columns, false) : new Constraint.Index(label, columns));
    }
}
