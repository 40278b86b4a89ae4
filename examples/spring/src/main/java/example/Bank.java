package example;

import java.math.BigDecimal;
import java.time.Instant;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.annotation.Transactional;

/** Nothing here is particular to Tacit, yet the service sees no name and no amount. */
@SpringBootApplication
public class Bank {
  private final Accounts accounts;
  private final Payments payments;

  Bank(Accounts accounts, Payments payments) {
    this.accounts = accounts;
    this.payments = payments;
  }

  @Transactional
  public void pay(String from, String to, BigDecimal amount, Instant when) {
    Account payee = accounts.findByHolder(to).orElseThrow();
    payee.balance = payee.balance.add(amount);
    Account payer = accounts.findByHolder(from).orElseThrow();
    payer.balance = payer.balance.subtract(amount);
    payments.save(new Payment(payer, amount, when));
  }

  public static void main(String[] arguments) {
    try (ConfigurableApplicationContext bank = SpringApplication.run(Bank.class, arguments)) {
      System.out.println(bank.getBean(Accounts.class).count() + " accounts");
    }
  }
}
