import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;

// An HTTP server on Netty that answers from pooled direct buffers. Its argument is the port.
public class Blobs extends SimpleChannelInboundHandler<FullHttpRequest> {
  private static final int BYTES = 128 << 10;

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    ByteBuf body = context.alloc().directBuffer(BYTES).writeZero(BYTES);
    FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, body);
    HttpUtil.setContentLength(response, BYTES);
    context.writeAndFlush(response);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  public static void main(String[] arguments) throws InterruptedException {
    ChannelInitializer<Channel> pipeline = new ChannelInitializer<Channel>() {
      @Override
      protected void initChannel(Channel channel) {
        channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(BYTES), new Blobs());
      }
    };
    ServerBootstrap server = new ServerBootstrap().group(new NioEventLoopGroup()).childHandler(pipeline);
    server.channel(NioServerSocketChannel.class).bind("127.0.0.1", Integer.parseInt(arguments[0])).sync();
  }
}
