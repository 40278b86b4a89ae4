package dev.tacit.sdk.query;

import static java.util.Objects.requireNonNull;

import dev.tacit.planner.algebra.Conversions;
import dev.tacit.planner.algebra.Expr;
import dev.tacit.planner.split.Step;
import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Tabulation;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import java.math.BigInteger;
import java.util.Base64;

/**
 * Checks a plan before any secret meets it. A plan that could fail for some constants and not for
 * others would let the service learn about them from whether a request follows.
 */
final class PlanCheck {
  private PlanCheck() {}

  static void check(Plan plan, Step step, Backend backend) {
    try {
      require(
          plan.version() == Plan.VERSION
              && plan.groups() >= 1
              && plan.groups() <= Limits.GROUPS
              && plan.keys().size() == step.keys().size());
      Plan.Descent descent = plan.descent();
      require((descent != null) == step.parts().get(0).kind().extreme());
      require(
          !plan.rounds().isEmpty()
              && plan.rounds().size() <= (descent == null ? 1 : Limits.ROUNDS));
      for (Round round : plan.rounds()) {
        checkSizes(round, backend.ring(round.ring()).orElseThrow());
        require(
            round.layout().groups()
                == (long) plan.groups() * (descent == null ? 1 : descent.radix()));
        require(
            round.measures().stream().filter(m -> m.role() == Measure.Role.AGGREGATE).count()
                == step.parts().size());
        round.dimensions().forEach(PlanCheck::checkDomain);
        round.tabulations().stream()
            .flatMap(t -> t.formula().leaves())
            .forEach(leaf -> checkLeaf(leaf, round, step));
      }
    } catch (RuntimeException e) {
      throw new TacitException(
          ErrorCode.BAD_REPLY,
          "The service sent a plan that this client does not accept: it is malformed, past a limit,"
              + " or on parameters that are not built in. Check that both run the same version.",
          e);
    }
  }

  private static void checkSizes(Round round, Ring ring) {
    require(
        round.requestBytes(ring) <= Limits.REQUEST_BYTES
            && round.replyBytes(ring) <= Limits.REPLY_BYTES
            && round.keyBytes(ring) <= Limits.KEY_BYTES);
    require(
        round.moduli().stream().distinct().count() == round.moduli().size()
            && round.moduli().stream().allMatch(t -> t > 1 && t < 1L << Integer.SIZE));
    require(
        round.measures().stream()
            .allMatch(m -> m.moduli() >= 1 && m.moduli() <= round.moduli().size()));
    require(
        round.tabulations().stream()
            .allMatch(t -> Tabulation.points(t.axes()) <= Limits.TABULATION_POINTS));
    require(
        round.layout().blocks() >= 1
            && round.layout().columns() <= ring.slots()
            && round.layout().groupOfColumn().length >= round.layout().groups());
  }

  private static void checkDomain(Domain domain) {
    if (domain instanceof Domain.Range range) {
      require(
          range.type().kind() != DataType.Kind.TEXT
              && range.step().signum() > 0
              && range.size().signum() > 0);
      Conversions.bounded(range.min());
      Conversions.bounded(range.step());
    } else if (domain instanceof Domain.Dictionary dictionary) {
      for (int code = 1; code <= dictionary.values().size(); code++) {
        Object value = requireNonNull(dictionary.value(BigInteger.valueOf(code - 1L)));
        require(
            code == 1
                || Values.compare(dictionary.value(BigInteger.valueOf(code - 2L)), value) < 0);
      }
    } else if (domain instanceof Domain.Hashed hashed) {
      require(hashed.width() % 3 == 0 && hashed.width() > Long.BYTES && hashed.width() <= 30);
      require(
          hashed.table() == null
              || Base64.getDecoder().decode(hashed.table()).length
                  == hashed.size().longValue() * hashed.width());
    }
  }

  private static void checkLeaf(Formula.Leaf leaf, Round round, Step step) {
    Domain domain = round.dimensions().get(leaf.axis().dimension());
    require(leaf.axis().radix() >= 0 && leaf.axis().divisor().signum() > 0);
    if (leaf instanceof Formula.Holds || leaf instanceof Formula.Flag) {
      require(domain.size().equals(BigInteger.valueOf(leaf.axis().radix())));
    } else {
      require(leaf.axis().radix() > 0);
    }
    leaf.atoms().forEach(atom -> checkAtom(atom, domain, step, leaf));
  }

  private static void checkAtom(Atom atom, Domain domain, Step step, Formula.Leaf leaf) {
    DataType type = domain.type();
    require(domain instanceof Domain.Ordered || atom.comparison().list());
    if (leaf instanceof Formula.Digit digit) {
      require(
          digit.bound().item() >= 0
              && !atom.comparison().pattern()
              && (digit.bound().cap() == null || !atom.comparison().list()));
    }
    if (atom.parameter() == Atom.DESCENT) {
      require(atom.comparison() == Comparison.IN && type.numeric());
      return;
    }
    Expr.Match match = step.parameters().get(atom.parameter() - 1).match();
    require(
        atom.comparison() == match.comparison()
            || atom.comparison() == match.comparison().negate());
    require(atom.length() == match.length() && type.sameFamily(match.operand().type()));
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("the plan is inconsistent");
    }
  }
}
