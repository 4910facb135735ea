package dev.berth.worker.provider.ec2.standin;

/** An error reply. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;
    final String code;

    ApiError(int status, String code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    String xml() {
        return Xml.element(
                "Response",
                Xml.element("Errors", Xml.element("Error", Xml.text("Code", code), Xml.text("Message", getMessage()))));
    }
}
