"""The baselines: `keys PORT` is a Qt window that only writes a line for each key; `plot` is a bare pyqtgraph window."""

import socket
import sys

from PySide6.QtWidgets import QApplication, QWidget

application = QApplication([])
if sys.argv[1] == "plot":
    import pyqtgraph

    window = pyqtgraph.PlotWidget()
    window.plot([1, 3, 2])
else:
    robot = socket.create_connection(("127.0.0.1", int(sys.argv[2])))
    robot.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    class Window(QWidget):
        def keyPressEvent(self, event):
            robot.send(b"1 PING*01\n")

    window = Window()
window.setWindowTitle("bare beside hridesk")
window.resize(1366, 768)
window.show()
application.exec()
