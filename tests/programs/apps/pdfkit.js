const PDFDocument = require('pdfkit');

const document = new PDFDocument({ compress: false, info: { CreationDate: new Date(0) } });
document.font('Times-Bold').text('Invoice').font('Courier').text('Total: 42');
document.pipe(process.stdout);
document.end();
