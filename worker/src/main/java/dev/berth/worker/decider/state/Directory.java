package dev.berth.worker.decider.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Which pages of a table exist, as the sorted edges of their runs: [1, 4, 9, 10] means pages 1, 2, 3 and 9. */
public record Directory(List<Long> edges) {
    static final Directory EMPTY = new Directory(List.of());

    /** Adds the page if it is absent, and removes it if it is present. */
    Directory toggle(long page) {
        List<Long> changed = new ArrayList<>(edges);
        for (long edge = page; edge <= page + 1; edge++) {
            int at = Collections.binarySearch(changed, edge);
            if (at >= 0) {
                changed.remove(at);
            } else {
                changed.add(-at - 1, edge);
            }
        }
        return new Directory(changed);
    }

    /** The first page at or after this one, or -1. */
    long ceiling(long page) {
        int passed = edgesUpTo(page);
        return passed % 2 == 1 ? page : passed < edges.size() ? edges.get(passed) : -1;
    }

    /** The last page at or before this one, or -1. */
    long floor(long page) {
        int passed = edgesUpTo(page);
        return passed % 2 == 1 ? page : passed > 0 ? edges.get(passed - 1) - 1 : -1;
    }

    long pages() {
        long pages = 0;
        for (int edge = 0; edge < edges.size(); edge += 2) {
            pages += edges.get(edge + 1) - edges.get(edge);
        }
        return pages;
    }

    private int edgesUpTo(long page) {
        int at = Collections.binarySearch(edges, page);
        return at >= 0 ? at + 1 : -at - 1;
    }
}
