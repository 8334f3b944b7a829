package org.eclipse.jetty.standin;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;

/** Counts how often it is asked for a header. By its package, it passes for a server's own. */
public final class CountedRequest extends HttpServletRequestWrapper {
  public int headersAsked;

  public CountedRequest(HttpServletRequest wrapped) {
    super(wrapped);
  }

  @Override
  public String getHeader(String name) {
    headersAsked++;
    return "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
  }
}
