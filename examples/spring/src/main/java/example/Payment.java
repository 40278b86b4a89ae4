package example;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.UUID;

@Entity
class Payment {
  @Id @GeneratedValue UUID id;
  @ManyToOne Account payer;
  BigDecimal amount;
  Instant madeAt;

  Payment() {}

  Payment(Account payer, BigDecimal amount, Instant madeAt) {
    this.payer = payer;
    this.amount = amount;
    this.madeAt = madeAt;
  }
}
