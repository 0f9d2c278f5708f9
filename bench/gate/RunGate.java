import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import gate.Annotation;
import gate.Document;
import gate.Factory;
import gate.FeatureMap;
import gate.Gate;
import gate.LanguageAnalyser;
import gate.Utils;
import gate.creole.Plugin;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments: ANNIE's folder, rows in, rows out, a number of passes, and the steps. A step is a .jape file, a lists.def,
 * or a class under gate.creole. Prints the seconds that the steps took in the last pass.
 */
public class RunGate {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  public static void main(String[] arguments) throws Exception {
    Gate.init();
    Gate.getCreoleRegister().registerPlugin(new Plugin.Directory(url(arguments[0])));
    List<LanguageAnalyser> steps = new ArrayList<>();
    for (int at = 4; at < arguments.length; at++) steps.add(step(arguments[at]));

    List<String> written = new ArrayList<>();
    long elapsed = 0;
    for (int pass = 0; pass < Integer.parseInt(arguments[3]); pass++) {
      written.clear();
      elapsed = 0;
      for (String line : Files.readAllLines(Path.of(arguments[1]))) {
        ObjectNode row = (ObjectNode) MAPPER.readTree(line);
        Document document = read(row);
        int given = document.getAnnotations().size();
        elapsed -= System.nanoTime();
        for (LanguageAnalyser step : steps) {
          step.setDocument(document);
          step.execute();
        }
        elapsed += System.nanoTime();
        write(document, given, row);
        written.add(row.toString());
        Factory.deleteResource(document);
      }
    }
    Files.write(Path.of(arguments[2]), written);
    System.out.println(elapsed / 1e9);
  }

  private static URL url(String path) throws Exception {
    return Path.of(path).toUri().toURL();
  }

  private static LanguageAnalyser step(String name) throws Exception {
    FeatureMap parameters = Factory.newFeatureMap();
    if (name.endsWith(".jape")) {
      parameters.put("grammarURL", url(name));
      name = "Transducer";
    } else if (name.endsWith(".def")) {
      parameters.put("listsURL", url(name));
      name = "gazetteer.DefaultGazetteer";
    }
    return (LanguageAnalyser) Factory.createResource("gate.creole." + name, parameters);
  }

  private static Document read(JsonNode row) throws Exception {
    String text = row.get("text").asText();
    FeatureMap parameters = Utils.featureMap("stringContent", text, "markupAware", false);
    Document document = (Document) Factory.createResource("gate.corpora.DocumentImpl", parameters);
    for (JsonNode given : row.path("annotations")) {
      FeatureMap features = Factory.newFeatureMap();
      given.get("features").fields().forEachRemaining(field -> features.put(field.getKey(), value(field.getValue())));
      long start = text.offsetByCodePoints(0, given.get("start").asInt());
      long end = text.offsetByCodePoints(0, given.get("end").asInt());
      document.getAnnotations().add(start, end, given.get("type").asText(), features);
    }
    return document;
  }

  private static Object value(JsonNode json) {
    if (json.isIntegralNumber()) return json.asLong();
    if (json.isNumber()) return json.asDouble();
    return json.isBoolean() ? json.asBoolean() : json.asText();
  }

  /** Replaces the row's annotations with those that the steps made. */
  private static void write(Document document, int firstId, ObjectNode row) {
    String text = row.get("text").asText();
    ArrayNode made = row.putArray("annotations");
    for (Annotation annotation : document.getAnnotations().inDocumentOrder()) {
      if (annotation.getId() < firstId) continue;
      ObjectNode json = made.addObject().put("type", annotation.getType());
      json.put("start", text.codePointCount(0, Utils.start(annotation).intValue()));
      json.put("end", text.codePointCount(0, Utils.end(annotation).intValue()));
      ObjectNode features = json.putObject("features");
      annotation.getFeatures().forEach((name, value) -> features.putPOJO(name.toString(), value));
    }
  }
}
