import java.nio.file.Files;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.io.compress.Compression.Algorithm;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.MD5Hash;

/** Prints the cases of hfile_codecs.json. It needs hbase-server and lz4-java on the class path. */
public final class HFileCodecs {
  private static final int ROWS = 20_000;

  public static void main(String[] args) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    FileSystem files = FileSystem.getLocal(conf).getRawFileSystem();
    Path path = new Path(Files.createTempDirectory("hfile").resolve("file").toUri());
    TreeSet<String> rows = new TreeSet<>();
    for (long i = 0; i < ROWS; i++) {
      String id = Long.toString(18_777_200_000L + i);
      rows.add(MD5Hash.getMD5AsHex(Bytes.toBytes(id)).substring(0, 4) + id + "20170801142654645");
    }
    for (String encoding : new String[] {"NONE", "PREFIX", "DIFF", "FAST_DIFF", "ROW_INDEX_V1"}) {
      StringJoiner line = new StringJoiner(",", "{\"encoding\":\"" + encoding + "\",", "},");
      for (String codec : new String[] {"NONE", "SNAPPY", "LZ4", "GZ"}) {
        HFileContextBuilder context = new HFileContextBuilder().withIncludesMvcc(true)
            .withDataBlockEncoding(DataBlockEncoding.valueOf(encoding)).withCompression(Algorithm.valueOf(codec));
        try (HFile.Writer writer =
            HFile.getWriterFactoryNoCache(conf).withPath(files, path).withFileContext(context.build()).create()) {
          Random random = new Random(1);
          for (String row : rows) {
            long timestamp = 1_501_568_814_645L + (random.nextInt() >>> 8);
            for (int column = 0; column < 3; column++) {
              byte[] value = Bytes.toBytes(Integer.toString(random.nextInt() >>> (4 + 12 * column)));
              writer.append(
                  new KeyValue(Bytes.toBytes(row), Bytes.toBytes("info"), Bytes.toBytes("c" + column), timestamp, value));
            }
          }
        }
        line.add("\"" + codec + "\":" + files.getFileStatus(path).getLen());
        files.delete(path, false);
      }
      System.out.println(line);
    }
    files.delete(path.getParent(), true);
  }
}
