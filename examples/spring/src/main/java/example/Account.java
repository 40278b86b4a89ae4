package example;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.LocalDate;

@Entity
class Account {
  enum Kind {
    CURRENT,
    SAVINGS
  }

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  @Enumerated(EnumType.STRING)
  Kind kind;

  @Version long version;
  String holder;
  BigDecimal balance;
  LocalDate opened;

  Account() {}

  Account(String holder, Kind kind, BigDecimal balance, LocalDate opened) {
    this.holder = holder;
    this.kind = kind;
    this.balance = balance;
    this.opened = opened;
  }
}
