import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.map.IMap;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.ignite.Ignition;
import org.apache.ignite.client.ClientCache;
import org.apache.ignite.configuration.*;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/**
 * `Grid Hazelcast|Ignite server|client PORT`: one node on loopback, at its best, with no disk, no backup and a
 * row as one value; or its own client, whose commands are `clear`, `load ROWS` and `read ROWS SECONDS`.
 */
final class Grid {
    private static final String HOST = "127.0.0.1";
    private static final int THREADS = 32;
    private static final int ROW_SIZE = 1000;

    private record Client(Function<String, byte[]> get, BiConsumer<String, byte[]> put, Runnable clear) {
        long run(String[] words) throws Exception {
            if (words[0].equals("clear")) {
                clear.run();
                return 0;
            }
            int rows = Integer.parseInt(words[1]);
            return words[0].equals("load") ? Commands.once(THREADS, thread -> load(thread, rows))
                                           : Commands.repeat(THREADS, words[2], thread -> read(rows));
        }

        long load(int thread, int rows) {
            long written = 0;
            for (int row = thread; row < rows; row += THREADS, ++written) {
                put.accept("user" + row, ByteBuffer.allocate(ROW_SIZE).putInt(row).array());
            }
            return written;
        }

        long read(int rows) {
            int row = ThreadLocalRandom.current().nextInt(rows);
            byte[] value = get.apply("user" + row);
            Commands.expect(ROW_SIZE, value.length, "a row's size");
            Commands.expect(row, ByteBuffer.wrap(value).getInt(), "a row's tag");
            return 1;
        }
    }

    private static void serveHazelcast(int port) {
        Config config = new Config().setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false");
        config.getMapConfig("default").setBackupCount(0).setStatisticsEnabled(false);
        config.getNetworkConfig().setPort(port).setPortAutoIncrement(false)
            .getInterfaces().setEnabled(true).addInterface(HOST);
        config.getNetworkConfig().getJoin().getAutoDetectionConfig().setEnabled(false);
        config.getNetworkConfig().getJoin().getMulticastConfig().setEnabled(false);
        Hazelcast.newHazelcastInstance(config);
    }

    private static void serveIgnite(int port) {
        System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
        TcpDiscoveryVmIpFinder self = new TcpDiscoveryVmIpFinder().setAddresses(List.of(HOST + ":" + (port + 1)));
        Ignition.start(new IgniteConfiguration().setLocalHost(HOST).setWorkDirectory(System.getProperty("user.dir"))
            .setConnectorConfiguration(null)
            .setDiscoverySpi(new TcpDiscoverySpi().setLocalPort(port + 1).setLocalPortRange(0).setIpFinder(self))
            .setCommunicationSpi(new TcpCommunicationSpi().setLocalPort(port + 2))
            .setClientConnectorConfiguration(new ClientConnectorConfiguration().setHost(HOST).setPort(port)));
    }

    private static Client connectToHazelcast(String address) {
        ClientConfig config = new ClientConfig();
        config.getNetworkConfig().addAddress(address).getAutoDetectionConfig().setEnabled(false);
        IMap<String, byte[]> map = HazelcastClient.newHazelcastClient(config).getMap("bench");
        return new Client(map::get, map::set, map::clear);
    }

    private static Client connectToIgnite(String address) {
        ClientCache<String, byte[]> cache =
            Ignition.startClient(new ClientConfiguration().setAddresses(address)).getOrCreateCache("bench");
        return new Client(cache::get, cache::put, cache::clear);
    }

    public static void main(String[] arguments) {
        boolean hazelcast = arguments[0].equals("Hazelcast");
        int port = Integer.parseInt(arguments[2]);
        if (arguments[1].equals("client")) {
            String address = HOST + ":" + port;
            Commands.serve((hazelcast ? connectToHazelcast(address) : connectToIgnite(address))::run);
        } else if (hazelcast) {
            serveHazelcast(port);
        } else {
            serveIgnite(port);
        }
        System.out.println("ready");
    }
}
