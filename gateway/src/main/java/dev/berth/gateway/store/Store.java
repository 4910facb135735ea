package dev.berth.gateway.store;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.CompressionType;
import org.rocksdb.FlushOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.rocksdb.TablePropertiesCollectorFactory;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * RocksDB without a write-ahead log. A crash loses the latest batches, each one whole, and the caller replays them.
 * Any thread may read; one thread does everything else.
 */
public final class Store implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);
    private static final long MIB = 1 << 20;

    private final Path folder;
    // Using a closed database crashes the process, so closing waits for readers.
    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();
    private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
    private @Nullable RocksDB database;

    public Store(Path folder) {
        this.folder = folder;
    }

    /** Opens what is in the folder, or starts empty if that is damaged. */
    public void open() {
        exclusively(() -> {
            RocksDB.loadLibrary();
            Files.createDirectories(folder);
            try {
                database = own(RocksDB.open(options(), folder.toString()));
            } catch (RocksDBException e) {
                if (e.getStatus() == null || e.getStatus().getCode() != Status.Code.Corruption) {
                    throw e;
                }
                LOG.warn("Rebuilding the view in {}, which is damaged: {}", folder, e.getMessage());
                clear();
            }
        });
    }

    public void clear() {
        exclusively(() -> {
            release();
            Options options = options();
            RocksDB.destroyDB(folder.toString(), options);
            database = own(RocksDB.open(options, folder.toString()));
        });
    }

    public <T> T read(Function<Snapshot, T> reader) {
        lifetime.readLock().lock();
        try (Snapshot snapshot = new Snapshot(database())) {
            return reader.apply(snapshot);
        } finally {
            lifetime.readLock().unlock();
        }
    }

    /** Makes what has been written survive a crash. */
    public void flush() {
        try (FlushOptions options = new FlushOptions()) {
            database().flush(options);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        exclusively(this::release);
    }

    byte @Nullable [] get(Key key) {
        try {
            return database().get(key.bytes);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    void write(Map<Key, byte @Nullable []> changes) {
        try (WriteBatch batch = new WriteBatch();
                WriteOptions options = new WriteOptions()) {
            for (var change : changes.entrySet()) {
                if (change.getValue() == null) {
                    batch.delete(change.getKey().bytes);
                } else {
                    batch.put(change.getKey().bytes, change.getValue());
                }
            }
            database().write(options.setDisableWAL(true), batch);
        } catch (RocksDBException e) {
            throw failure(e);
        }
    }

    static IllegalStateException failure(Exception cause) {
        return new IllegalStateException("the gateway's view failed on disk: " + cause.getMessage(), cause);
    }

    private RocksDB database() {
        if (database == null) {
            throw new Refusal(ErrorCode.UNAVAILABLE, "this gateway is starting or stopping");
        }
        return database;
    }

    private Options options() {
        Options options = own(new Options());
        options.setCreateIfMissing(true)
                .setWriteBufferSize(16 * MIB)
                .setMaxWriteBufferNumber(3)
                .setMemtablePrefixBloomSizeRatio(0.02)
                .setMemtableWholeKeyFiltering(true)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setAllowFAllocate(false)
                .setMaxOpenFiles(256)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setStatsDumpPeriodSec(0)
                .setTableFormatConfig(new BlockBasedTableConfig()
                        .setBlockCache(own(new LRUCache(48 * MIB, 1)))
                        .setBlockSize(8192)
                        .setCacheIndexAndFilterBlocks(true)
                        .setFilterPolicy(own(new BloomFilter(10))));
        // A scan steps over every deleted key, so files that are thick with them are compacted early.
        options.setTablePropertiesCollectorFactory(List.of(
                own(TablePropertiesCollectorFactory.NewCompactOnDeletionCollectorFactory(20_000, 10_000, 0.5))));
        return options;
    }

    private <T extends AbstractNativeReference> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    private void release() {
        database = null;
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }

    private interface Upkeep {
        void run() throws RocksDBException, IOException;
    }

    private void exclusively(Upkeep upkeep) {
        lifetime.writeLock().lock();
        try {
            upkeep.run();
        } catch (RocksDBException | IOException e) {
            throw failure(e);
        } finally {
            lifetime.writeLock().unlock();
        }
    }
}
