package dev.tacit.sdk.model;

import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.dmg.pmml.InvalidValueTreatmentMethod;
import org.dmg.pmml.MiningField;
import org.dmg.pmml.OpType;
import org.dmg.pmml.OutlierTreatmentMethod;
import org.dmg.pmml.tree.TreeModel;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.XMLFilterImpl;

/** Fails on a choice that PMML does not have, which the library would read as the default. */
final class KnownChoices extends XMLFilterImpl {
  private static final Map<String, Consumer<String>> CHOICES =
      Map.of(
          "missingValueStrategy", TreeModel.MissingValueStrategy::fromValue,
          "noTrueChildStrategy", TreeModel.NoTrueChildStrategy::fromValue,
          "optype", OpType::fromValue,
          "usageType", MiningField.UsageType::fromValue,
          "outliers", OutlierTreatmentMethod::fromValue,
          "invalidValueTreatment", InvalidValueTreatmentMethod::fromValue);

  @Override
  public void startElement(String uri, String localName, String name, Attributes attributes)
      throws SAXException {
    CHOICES.forEach(
        (attribute, check) -> Optional.ofNullable(attributes.getValue(attribute)).ifPresent(check));
    super.startElement(uri, localName, name, attributes);
  }
}
