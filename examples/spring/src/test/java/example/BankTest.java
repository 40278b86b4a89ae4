package example;

import static example.Account.Kind.CURRENT;
import static example.Account.Kind.SAVINGS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;

@SpringBootTest
class BankTest {
  private static final Instant NOON = Instant.parse("2024-03-01T12:00:00.123456Z");
  private static final LocalDate OPENED = LocalDate.of(2020, 2, 29);

  @Autowired Bank bank;
  @Autowired Accounts accounts;
  @Autowired Payments payments;

  @BeforeEach
  void open() {
    payments.deleteAll();
    accounts.deleteAll();
    accounts.saveAll(
        List.of(
            new Account("Bakery", CURRENT, new BigDecimal("100.00"), OPENED),
            new Account("Dairy", CURRENT, new BigDecimal("5.50"), null),
            new Account("Mill", SAVINGS, new BigDecimal("900.00"), OPENED)));
  }

  private Account of(String holder) {
    return accounts.findByHolder(holder).orElseThrow();
  }

  @Test
  void aPaymentIsMadeWholeOrNotAtAll() {
    bank.pay("Bakery", "Dairy", new BigDecimal("30.25"), NOON);
    assertThatThrownBy(() -> bank.pay("Bakery", "Dairy", new BigDecimal("70"), NOON))
        .isInstanceOf(DataIntegrityViolationException.class);

    assertThat(of("Bakery").balance).isEqualByComparingTo("69.75");
    assertThat(of("Dairy").balance).isEqualByComparingTo("35.75");
    assertThat(payments.findByPayerHolderAndMadeAtAfter("Bakery", NOON.minusSeconds(1)))
        .singleElement()
        .matches(payment -> payment.madeAt.equals(NOON) && payment.payer.opened.equals(OPENED));
    assertThatThrownBy(() -> accounts.delete(of("Bakery")))
        .isInstanceOf(DataIntegrityViolationException.class);
  }

  @Test
  void repositoriesSearchPageAndSum() {
    Page<Account> second =
        accounts.findByKindIn(List.of(CURRENT, SAVINGS), PageRequest.of(1, 1, Sort.by("balance")));
    assertThat(second.getTotalElements()).isEqualTo(3);
    assertThat(second).extracting(account -> account.holder).containsExactly("Bakery");
    assertThat(accounts.findByHolderContainingIgnoreCase("RY")).hasSize(2);
    assertThat(accounts.existsById(of("Mill").id)).isTrue();
    assertThat(accounts.credit(CURRENT, BigDecimal.ONE)).isEqualTo(2);
    assertThat(accounts.total(CURRENT)).isEqualByComparingTo("107.50");
  }

  @Test
  void aStaleCopyAndARepeatedKeyAreRefused() {
    Account stale = of("Mill");
    bank.pay("Mill", "Dairy", BigDecimal.TEN, NOON);
    stale.balance = BigDecimal.ZERO;
    assertThatThrownBy(() -> accounts.save(stale))
        .isInstanceOf(OptimisticLockingFailureException.class);
    assertThatThrownBy(() -> accounts.save(new Account("Mill", CURRENT, BigDecimal.ONE, null)))
        .isInstanceOf(DataIntegrityViolationException.class);
    assertThat(of("Mill").balance).isEqualByComparingTo("890");
  }
}
