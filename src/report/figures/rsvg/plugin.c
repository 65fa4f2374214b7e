#include "report/figures/rsvg/plugin.h"

#include <cairo-pdf.h>
#include <librsvg/rsvg.h>
#include <math.h>

static const double SVG_DPI = 96, PDF_DPI = 72, PNG_DPI = 300;

/* cairo states no resolution. This chunk, with its checksum, says 11,811 pixels a metre. */
static const char RESOLUTION_CHUNK[] = "\0\0\0\x09pHYs\0\0\x2e\x23\0\0\x2e\x23\x01\x78\xa5\x3f\x76";
enum {
    PNG_HEADER_BYTES = 33
};

static cairo_status_t append(void *content, const unsigned char *bytes, unsigned length) {
    g_string_append_len(content, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_pdf(GString *content, const RsvgRectangle *page) {
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(append, content, page->width, page->height);
    /* With no date, the same figure gives the same bytes. */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    return surface;
}

static GString *render(const GString *svg, bool as_pdf, ht_error *error) {
    g_autoptr(GError) problem = NULL;
    RsvgHandle *handle = rsvg_handle_new_from_data((const guint8 *)svg->str, svg->len, &problem);
    if (!handle) {
        ht_error_set(error, HT_ERROR_INPUT, "%s", problem->message);
        return NULL;
    }
    double width = 0, height = 0, scale = (as_pdf ? PDF_DPI : PNG_DPI) / SVG_DPI;
    rsvg_handle_set_dpi(handle, SVG_DPI);
    rsvg_handle_get_intrinsic_size_in_pixels(handle, &width, &height);
    RsvgRectangle page = {0, 0, ceil(scale * width), ceil(scale * height)};
    g_autoptr(GString) content = g_string_new(NULL);
    cairo_surface_t *surface =
        as_pdf ? new_pdf(content, &page)
               : cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)page.width, (int)page.height);
    cairo_t *cairo = cairo_create(surface);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_paint(cairo);
    cairo_status_t status = cairo_status(cairo);
    if (!status)
        rsvg_handle_render_document(handle, cairo, &page, &problem);
    cairo_destroy(cairo);
    g_object_unref(handle);
    if (!status && !as_pdf)
        status = cairo_surface_write_to_png_stream(surface, append, content);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (!status && !problem)
        return g_steal_pointer(&content);
    ht_error_set(error, HT_ERROR_INPUT, "%s",
                 problem ? problem->message : cairo_status_to_string(status));
    return NULL;
}

static GString *pdf(const GString *svg, ht_error *error) {
    return render(svg, true, error);
}

static GString *png(const GString *svg, ht_error *error) {
    GString *content = render(svg, false, error);
    if (content)
        g_string_insert_len(content, PNG_HEADER_BYTES, RESOLUTION_CHUNK,
                            sizeof RESOLUTION_CHUNK - 1);
    return content;
}

const ht_rsvg_plugin ht_plugin = {pdf, png};
