package example;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface Accounts extends JpaRepository<Account, Long> {
  Optional<Account> findByHolder(String holder);

  List<Account> findByHolderContainingIgnoreCase(String part);

  Page<Account> findByKindIn(Collection<Account.Kind> kinds, Pageable page);

  @Query("select sum(a.balance) from Account a where a.kind = :kind")
  BigDecimal total(Account.Kind kind);

  @Modifying
  @Transactional
  @Query("update Account a set a.balance = a.balance + :bonus where a.kind = :kind")
  int credit(Account.Kind kind, BigDecimal bonus);
}
