package dev.tacit.distribution.harness;

import static dev.tacit.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tacit.testkit.Programs;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The console of a gateway in headless Chromium. It leaves screenshots in target/screenshots. */
public final class Console implements AutoCloseable {
  private static final Dimension DESKTOP = new Dimension(1280, 1040);

  public final ChromeDriver browser;
  private final URI gateway;

  public Console(URI gateway, Path downloads) {
    ChromeDriverService driver =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Programs.require("chromedriver").toFile())
            .build();
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Programs.require("chromium").toFile())
            // Its sandbox does not start under root or in a container. It sees only the gateway.
            .addArguments(
                "--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server")
            .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
            .setExperimentalOption(
                "prefs",
                Map.of(
                    "download.default_directory",
                    downloads.toString(),
                    "profile.default_content_setting_values.automatic_downloads",
                    1));
    this.gateway = gateway;
    this.browser = new ChromeDriver(driver, options);
    browser.manage().window().setSize(DESKTOP);
  }

  public WebElement part(String id) {
    return browser.findElement(By.id(id));
  }

  public WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  public Object script(String code, Object... arguments) {
    return browser.executeScript(code, arguments);
  }

  public List<String> texts(String selector) {
    return ((List<?>)
            script(
                "return [...document.querySelectorAll(arguments[0])].map(one => one.textContent)",
                selector))
        .stream().map(String::valueOf).toList();
  }

  /** It holds no element, since signing in loads the page again. */
  public void await(String id, String text) throws Exception {
    String code =
        "const part = document.getElementById(arguments[0]); return part?.checkVisibility() ?"
            + " part.textContent : ''";
    try {
      eventually(id + " shows " + text, () -> String.valueOf(script(code, id)).contains(text));
    } catch (AssertionError e) {
      throw new AssertionError(e.getMessage() + find("body").getText() + faults(), e);
    }
  }

  public void signIn(String token) throws Exception {
    browser.get(gateway + "/health");
    script("sessionStorage.clear(); localStorage.clear()");
    faults();
    browser.get(gateway.toString());
    await("sign-in", "Sign in");
    part("token").sendKeys(token + "\n");
  }

  /** Returns once the page has listed that table. */
  public void signIn(String token, String table) throws Exception {
    signIn(token);
    await("tables", table);
  }

  public void type(CharSequence... keys) {
    find("#sql textarea").sendKeys(keys);
  }

  public String sql() {
    return String.valueOf(script("return ace.edit('sql').getValue()"));
  }

  public void run(String sql) {
    script("ace.edit('sql').setValue(arguments[0], 1)", sql);
    part("run").click();
  }

  /** What the page has thrown, or its policy has blocked, since the last call. */
  public List<String> faults() {
    return browser.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(line -> !line.contains("Failed to load resource"))
        .toList();
  }

  /** At the width of a desktop and of a phone. At neither may the page scroll sideways. */
  public void screenshot(String name) throws Exception {
    Path folder = Files.createDirectories(Path.of("target/screenshots"));
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 390, "height", 1400, "deviceScaleFactor", 1, "mobile", false));
    save(folder.resolve(name + "-phone.png"));
    browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    save(folder.resolve(name + ".png"));
  }

  private void save(Path file) throws Exception {
    browser.executeAsyncScript(
        "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0], 100)))");
    Files.write(file, browser.getScreenshotAs(OutputType.BYTES));
    assertThat(script("return document.documentElement.scrollWidth <= innerWidth"))
        .as(file + " fits")
        .isEqualTo(true);
  }

  @Override
  public void close() {
    browser.quit();
  }
}
