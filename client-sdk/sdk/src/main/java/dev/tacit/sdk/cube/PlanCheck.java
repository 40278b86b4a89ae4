package dev.tacit.sdk.cube;

import static java.util.Objects.requireNonNull;

import dev.tacit.protocol.circuit.Ring;
import dev.tacit.protocol.error.ErrorCode;
import dev.tacit.protocol.error.TacitException;
import dev.tacit.protocol.plan.Atom;
import dev.tacit.protocol.plan.Comparison;
import dev.tacit.protocol.plan.Domain;
import dev.tacit.protocol.plan.Formula;
import dev.tacit.protocol.plan.Gate;
import dev.tacit.protocol.plan.Limits;
import dev.tacit.protocol.plan.Measure;
import dev.tacit.protocol.plan.Plan;
import dev.tacit.protocol.plan.Retrieval;
import dev.tacit.protocol.plan.Round;
import dev.tacit.protocol.plan.Safeguard;
import dev.tacit.protocol.plan.Tabulation;
import dev.tacit.protocol.table.DataType;
import dev.tacit.protocol.table.Values;
import dev.tacit.sql.algebra.Expr;
import dev.tacit.sql.split.Step;
import dev.tacit.sql.split.Verdict;
import dev.tacit.sql.type.Conversions;
import dev.tacit.sql.type.NumberTypes;
import java.math.BigInteger;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Checks a plan before any secret meets it. A plan that could fail for some constants and not for
 * others would let the service learn about them from whether a request follows.
 */
public final class PlanCheck {
  private PlanCheck() {}

  public static void check(Plan plan, Step step, CubeService backend) {
    try {
      require(
          plan.version() == Plan.VERSION
              && !plan.rounds().isEmpty()
              && plan.rounds().size() <= Limits.ROUNDS);
      require(
          (plan.retrieval() != null) == (step.rows() != null)
              && (plan.descent() != null) == step.ranked()
              && (plan.gate() == null || step.verdict() != null));
      for (Round round : plan.rounds()) {
        checkSizes(round, backend.ring(round.ring()).orElseThrow());
        round.dimensions().forEach(PlanCheck::checkDomain);
        round.tabulations().stream()
            .flatMap(t -> t.formula().leaves())
            .forEach(leaf -> checkLeaf(leaf, round, step));
      }
      require((plan.safeguard() != null) == step.restricted().isPresent());
      if (plan.safeguard() != null) {
        checkRestricted(plan, plan.safeguard(), step);
      } else if (plan.retrieval() == null) {
        checkGroups(plan, step);
      } else {
        checkRows(plan.retrieval(), plan.rounds());
      }
    } catch (RuntimeException e) {
      throw new TacitException(
          ErrorCode.BAD_REPLY,
          "The service sent a plan that this client does not accept: it is malformed, past a limit,"
              + " or on parameters that are not built in. Check that both run the same version.",
          e);
    }
  }

  private static void checkGroups(Plan plan, Step step) {
    Plan.Descent descent = plan.descent();
    require(
        plan.groups() >= 1
            && plan.groups() <= Limits.PUBLIC_GROUPS
            && plan.keys().size() == step.keys().size());
    require(
        plan.keyLimbBits() >= 0
            && plan.keyLimbBits() <= Integer.SIZE
            && (descent != null || plan.rounds().size() == 1));
    if (plan.gate() != null) {
      checkGate(plan, plan.gate(), requireNonNull(step.verdict()));
      return;
    }
    for (Round round : plan.rounds()) {
      require(
          round.layout().groups()
              == (long) plan.groups() * (descent == null ? 1 : descent.radix()));
      require(
          round.layout().groups() >= 1 && round.measures().get(0).role() == Measure.Role.AGGREGATE);
      require(
          round.measures().stream().filter(m -> m.role() == Measure.Role.AGGREGATE).count()
              == (descent == null ? step.parts().size() : 1));
    }
  }

  private static void checkRestricted(Plan plan, Safeguard safeguard, Step step) {
    require(plan.rounds().size() == 1);
    Round round = plan.rounds().get(0);
    List<Measure> measures = round.measures();
    Plan.Descent tree = plan.descent();
    plan.keys().forEach(PlanCheck::checkDomain);
    require(
        plan.keys().size() == step.keys().size()
            && new Domain.Product(plan.keys()).size().intValueExact() == plan.groups()
            && plan.gate() == null);
    require(tree == null || (tree.radix() >= 1 && tree.radix() <= Byte.MAX_VALUE));
    int stride =
        safeguard instanceof Safeguard.Minimum own ? own.stride() : tree == null ? 1 : tree.nodes();
    require(
        round.layout().groups() == (long) plan.groups() * stride
            && round.layout().groups() <= Limits.GROUPS);
    require(
        measures.stream()
            .allMatch(measure -> Math.abs(measure.scale()) <= NumberTypes.QUOTIENT.scale()));
    if (safeguard instanceof Safeguard.Minimum minimum) {
      require(!step.noisy() && tree == null && minimum.parts().size() == step.parts().size());
      for (Safeguard.Part part : minimum.parts()) {
        require(measures.get(part.measure()).moduli() <= measures.get(part.factor()).moduli());
        require(
            part.result() >= 0
                && part.result() < stride
                && Math.abs(part.scale()) <= NumberTypes.QUOTIENT.scale());
      }
    } else {
      List<Double> scales = ((Safeguard.Noise) safeguard).scales();
      require(
          step.noisy()
              && scales.size() == measures.size()
              && scales.size() == (tree == null ? step.parts().size() : 1)
              && scales.stream().allMatch(scale -> scale > 0 && scale < Long.MAX_VALUE));
    }
  }

  private static void checkGate(Plan plan, Gate gate, Verdict verdict) {
    Round round = plan.rounds().get(0);
    require(round.layout().groups() == plan.groups());
    require(
        gate.tabulated()
            ? gate.points() <= Limits.TEST_POINTS
            : round.moduli().equals(List.of((long) Ring.WORD_MODULUS)));
    require(
        round.measures().get(0).role() == Measure.Role.VERDICT
            && round.measures().stream().filter(m -> m.role() == Measure.Role.AGGREGATE).count()
                == verdict.shown().size());
    require(gate.ranges().size() == verdict.compared().size());
    for (Gate.Range range : gate.ranges()) {
      require(range.scale() >= 0 && range.scale() <= NumberTypes.QUOTIENT.scale());
      require(
          range.size() >= 1
              && range.size() <= Gate.SPAN
              && range.low() <= 0
              && range.low() > -range.size());
    }
  }

  private static void checkRows(Retrieval retrieval, List<Round> rounds) {
    require(
        retrieval.rows() >= 1
            && retrieval.rows() <= Limits.CUBE_CELLS
            && retrieval.radix() >= 1
            && retrieval.buckets() >= 0);
    require(retrieval.tables() >= 1 && retrieval.width() >= 1 && retrieval.words() >= 1);
    int buckets = Math.multiplyExact(retrieval.tables(), retrieval.width());
    Round fetch = rounds.get(rounds.size() - 1);
    require(fetch.measures().get(0).role() == Measure.Role.WORD);
    require(fetch.layout().groups() == (long) retrieval.words() * buckets);
    require(fetch.dimensions().get(0).size().intValueExact() >= buckets);
    require(
        rounds.get(rounds.size() - 2).layout().groups()
            == (retrieval.buckets() == 0 ? retrieval.rows() : retrieval.buckets()));
    require(
        rounds.stream()
            .limit(rounds.size() - 2L)
            .allMatch(round -> round.layout().groups() == retrieval.radix()));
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
    } else if (domain instanceof Domain.Floats floats) {
      require(
          floats.size().signum() > 0
              && floats
                      .size()
                      .compareTo(
                          Domain.Floats.between(floats.least(), Double.MAX_VALUE, false).size())
                  <= 0
              && Double.isFinite(floats.least()));
    } else if (domain instanceof Domain.Dictionary dictionary) {
      for (int code = 1; code <= dictionary.values().size(); code++) {
        Object value = requireNonNull(dictionary.value(BigInteger.valueOf(code - 1L)));
        require(
            code == 1
                || Values.compare(dictionary.value(BigInteger.valueOf(code - 2L)), value) < 0);
      }
    } else if (domain instanceof Domain.Product product) {
      product.parts().forEach(PlanCheck::checkDomain);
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
    leaf.atoms().forEach(atom -> checkAtom(atom, domain, step, round, leaf));
  }

  private static void checkAtom(
      Atom atom, Domain domain, Step step, Round round, Formula.Leaf leaf) {
    DataType type = domain.type();
    require((domain instanceof Domain.Product) == atom.comparison().test());
    require(!(domain instanceof Domain.Hashed) || atom.comparison().list());
    if (leaf instanceof Formula.Digit digit) {
      require(
          digit.bound().item() >= 0
              && !atom.comparison().arbitrary()
              && (digit.bound().cap() == null || !atom.comparison().list()));
    }
    if (atom.chosen()) {
      // A bound needs its one value, which only the rounds before a fetch have.
      boolean bounds =
          atom.comparison() == Comparison.AT_MOST
              && atom.parameter() == Atom.CHOSEN
              && round.measures().get(0).role() == Measure.Role.SYNDROME;
      require((atom.comparison() == Comparison.IN || bounds) && type.numeric());
      return;
    }
    Expr.Match match = step.parameters().get(atom.parameter() - 1).match();
    require(
        atom.comparison() == match.comparison()
            || atom.comparison() == match.comparison().negate());
    require(atom.length() == match.length());
    List<? extends Domain> domains =
        domain instanceof Domain.Product product ? product.parts() : List.of(domain);
    List<Expr> operands = match.comparison().test() ? match.operand().args() : match.args();
    require(
        domains.size() == operands.size()
            && IntStream.range(0, domains.size())
                .allMatch(
                    i ->
                        domains
                            .get(i)
                            .type()
                            .carrier()
                            .sameFamily(operands.get(i).type().carrier())));
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("the plan is inconsistent");
    }
  }
}
