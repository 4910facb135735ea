package dev.berth.cli.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.berth.worker.provider.BackEnds;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The Chromium on PATH, driven by Playwright. Nothing is downloaded. */
final class Chromium implements AutoCloseable {
    private static final int OLDEST_NODE = 20;
    private static final List<String> OFFLINE = List.of(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--disable-gpu",
            "--no-first-run",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");

    private final Playwright playwright;
    private final Browser browser;

    /** Skips the test if Chromium is missing, or the Node.js that Playwright runs on. */
    Chromium() {
        Path chromium = BackEnds.program("chromium");
        String node = BackEnds.program("node").toString();
        assumeTrue(
                Integer.parseInt(BackEnds.run(Map.of(), node, "-p", "process.versions.node.split('.')[0]"))
                        >= OLDEST_NODE,
                "Playwright needs Node.js " + OLDEST_NODE + " or later");
        playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of("PLAYWRIGHT_NODEJS_PATH", node, "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(chromium)
                        .setArgs(OFFLINE));
    }

    /** A tab with nothing stored. It reports each error, breach of policy, alert, and call to another origin. */
    Page open(URI origin, Consumer<String> trouble) {
        BrowserContext context = browser.newContext();
        context.addInitScript(
                "addEventListener('securitypolicyviolation', event => console.error('breach of ' + event.violatedDirective))");
        context.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                trouble.accept(message.text());
            }
        });
        context.onWebError(error -> trouble.accept(error.error()));
        context.onDialog(dialog -> {
            trouble.accept("alert: " + dialog.message());
            dialog.dismiss();
        });
        context.onRequest(request -> {
            if (!request.url().startsWith(origin.resolve("/").toString())) {
                trouble.accept("a call to " + request.url());
            }
        });
        Page page = context.newPage();
        page.navigate(origin.toString());
        return page;
    }

    @Override
    public void close() {
        playwright.close();
    }
}
