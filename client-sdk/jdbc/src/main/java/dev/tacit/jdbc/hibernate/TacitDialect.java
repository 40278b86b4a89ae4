package dev.tacit.jdbc.hibernate;

import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.dialect.PostgreSQLDriverKind;
import org.hibernate.dialect.sequence.NoSequenceSupport;
import org.hibernate.dialect.sequence.SequenceSupport;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.hibernate.engine.jdbc.env.spi.NameQualifierSupport;
import org.hibernate.tool.schema.extract.internal.InformationExtractorJdbcDatabaseMetaDataImpl;
import org.hibernate.tool.schema.extract.spi.ExtractionContext;
import org.hibernate.tool.schema.extract.spi.InformationExtractor;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's dialect, less what Tacit lacks. */
public class TacitDialect extends PostgreSQLDialect {
  /** The last version without MERGE. */
  private static final int SPOKEN_VERSION = 14;

  /** Chooses the dialect for Tacit's driver. */
  public static final class Resolver implements DialectResolver {
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable Dialect resolveDialect(DialectResolutionInfo database) {
      return "Tacit".equals(database.getDatabaseName()) ? new TacitDialect() : null;
    }
  }

  public TacitDialect() {
    super(DatabaseVersion.make(SPOKEN_VERSION), PostgreSQLDriverKind.OTHER);
  }

  @Override
  public NameQualifierSupport getNameQualifierSupport() {
    return NameQualifierSupport.NONE;
  }

  @Override
  public SequenceSupport getSequenceSupport() {
    return NoSequenceSupport.INSTANCE;
  }

  @Override
  public @Nullable String getQuerySequencesString() {
    return null;
  }

  @Override
  public @Nullable String getBeforeDropStatement() {
    return null;
  }

  @Override
  public boolean supportsStandardArrays() {
    return false;
  }

  @Override
  public InformationExtractor getInformationExtractor(ExtractionContext context) {
    return new InformationExtractorJdbcDatabaseMetaDataImpl(context);
  }
}
