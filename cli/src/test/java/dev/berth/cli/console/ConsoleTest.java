package dev.berth.cli.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser, against a real fleet. */
class ConsoleTest {
    private static final String MARKUP = "<script>alert(1)</script> <img src=x onerror=\"alert(2)\">";
    private static final String CONFIGURATION = """
            providers:
              sim: {type: sim}
              small: {type: sim, latency: 3s, capacity: 3}
              stuck: {type: sim, latency: 1h}
            tokens:
              viewer: {secret: viewer-secret, role: read, models: [watched]}
            """;

    private static final Parts PARTS = new Parts();
    private static Chromium chromium;
    private static TestFleet fleet;

    private final List<String> trouble = new ArrayList<>();
    private Pattern expected;
    private Page page;

    @BeforeAll
    static void start() {
        chromium = PARTS.add(new Chromium());
        fleet = PARTS.add(TestFleet.start(CONFIGURATION));
        PlaywrightAssertions.setDefaultAssertionTimeout(20_000);
    }

    @AfterAll
    static void stop() {
        PARTS.close();
    }

    @BeforeEach
    void open() {
        page = chromium.open(fleet.url(), trouble::add);
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        page.context().close();
        assertThat(trouble)
                .allMatch(each -> expected != null && expected.matcher(each).find(), "was expected");
    }

    @Test
    void aPartlyFailingRequestIsWatchedToItsEndAndRetriedAndItsLabelStaysText() {
        Shell shell = fleet.shell("small");
        signIn(fleet.token());
        link(model(shell)).click();
        assertThat(page.getByText("No machines yet")).isVisible();

        shell.berth("add-machine -n 5 --id nightly --no-wait --label", "note=" + MARKUP);
        go(shell, "requests/nightly");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("running");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("partial");
        assertThat(page.locator(".outcome")).containsText("3 succeeded2 failed");
        assertThat(page.locator(".causes li")).hasText(Pattern.compile("^2×.*out-of-capacity"));
        assertThat(page.locator(".label")).containsText(new String[] {MARKUP, MARKUP, MARKUP});

        String[] running = shell.machines().stream()
                .filter(machine -> machine.state() == MachineState.RUNNING)
                .map(machine -> machine.id().text())
                .toArray(String[]::new);
        shell.berth("remove-machine", running[0], running[1]).exits(0);
        button("Retry failed items").click();
        button("Yes, retry").click();
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("succeeded");
        assertThat(page.locator(".outcome")).containsText("2 succeeded0 failed");

        link("note=" + MARKUP).first().click();
        assertThat(page.getByRole(AriaRole.SEARCHBOX)).hasValue(Pattern.compile("^\"note=<script>"));
        assertThat(page.locator("tbody .state")).hasText(new String[] {"running", "running", "running"});
        assertThat(page.locator("main script, main img")).hasCount(0);

        link("Requests").click();
        assertThat(page.locator("figcaption")).containsText("7 items succeeded2 failed");
    }

    @Test
    void aRequestIsCancelledByKeyboardButNotWithATokenThatOnlyReads() {
        Shell shell = fleet.shell("sim").with("BERTH_MODEL", "watched");
        shell.berth("add-model watched --provider stuck").exits(0);
        shell.berth("add-machine -n 2 --id slow --no-wait");
        signIn("viewer-secret");
        assertThat(page.locator("tbody .name")).hasText("watched");
        go(shell, "requests/slow");
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("running");
        assertThat(button("Cancel request")).hasCount(0);

        button("Sign out").click();
        signIn(fleet.token());
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("running");
        assertThat(page.getByRole(AriaRole.HEADING, new Page.GetByRoleOptions().setLevel(1)))
                .isFocused();
        List.of("Tab", "Enter", "Tab", "Enter").forEach(page.keyboard()::press);
        assertThat(page.getByRole(AriaRole.STATUS)).hasText("cancelled");
    }

    @Test
    void machinesAreATreeThatFoldsPagesAndIsSearched() {
        Shell shell = fleet.shell("sim");
        shell.berth("add-machine -n 60").exits(0);
        shell.berth("add-unit web --to lxd:0").exits(0);
        signIn(fleet.token());
        go(shell, "machines");
        Locator nodes = page.locator(".node a");
        assertThat(nodes.nth(2)).hasText("web/0");

        button("What is in 0").click();
        assertThat(nodes.nth(1)).hasText("1");
        button("Next").click();
        assertThat(nodes.first()).hasText("49");

        page.keyboard().press("/");
        page.keyboard().type("web\n");
        assertThat(nodes).hasText(new String[] {"0/lxd/0", "web/0"});
        link("0/lxd/0").click();
        assertThat(page.locator(".facts")).containsText("Unitsweb/0");
    }

    @Test
    void aPlanIsADiffAndFieldsNameTheirOwners(@TempDir Path folder) throws IOException {
        Shell shell = fleet.shell("sim");
        Path bundle = folder.resolve("shop.yaml");
        // More than two of the gateway's pages of unchanged units lie between the update and the delete.
        String web = ", applications: {web: {num_units: 2100}}}";
        Files.writeString(bundle, "{machines: {db: {constraints: mem=1G}, spare: {}}" + web);
        shell.berth("apply --manager release", bundle).exits(0);
        Files.writeString(bundle, "{machines: {db: {constraints: mem=2G}}" + web);
        shell.berth("plan --manager release --id bigger", bundle).exits(0);
        shell.berth("scale web 2101 --manager autoscaler").exits(0);
        signIn(fleet.token());

        go(shell, "requests/bigger");
        assertThat(page.locator(".diff li")).hasText(Pattern.compile("update machine db.*constraints.mem: 1G → 2G"));
        button("Next").click();
        assertThat(page.locator(".diff li")).containsText("delete machine spare");
        go(shell, "applications");
        assertThat(page.locator("tr:has-text('num_units')")).containsText("autoscaler");
        assertThat(link("2,101 units")).isVisible();
    }

    @Test
    void aWrongTokenIsRefusedAndThePolicyStopsMarkup() {
        signIn("wrong");
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("not one that this gateway knows");

        assertThat(page.evaluate("try { document.body.innerHTML = '<b>' } catch (error) { error.name }"))
                .isEqualTo("TypeError");
        page.waitForCondition(() -> trouble.contains("breach of require-trusted-types-for"));
        expected = Pattern.compile("401|[tT]rusted");
    }

    @Test
    void aPageOutlivesAnOutageAndARevokedTokenSignsOut() {
        signIn(fleet.token());
        assertThat(link("default")).isVisible();

        page.route("**/v1/models?*", Route::abort);
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("did not answer");
        assertThat(link("default")).isVisible();

        page.route(
                "**/v1/**",
                call -> call.resume(new Route.ResumeOptions().setHeaders(Map.of("authorization", "Bearer old"))));
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("no longer accepts your token");
        expected = Pattern.compile("Failed to load resource");
    }

    private void signIn(String secret) {
        page.getByLabel("Token").fill(secret);
        page.keyboard().press("Enter");
    }

    private void go(Shell shell, String place) {
        page.navigate(
                fleet.url().resolve("/#/models/" + model(shell) + "/" + place).toString());
    }

    private static String model(Shell shell) {
        return shell.environment().get("BERTH_MODEL");
    }

    private Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    private Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
