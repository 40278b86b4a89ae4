package example;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;

interface Payments extends JpaRepository<Payment, UUID> {
  List<Payment> findByPayerHolderAndMadeAtAfter(String holder, Instant since);
}
